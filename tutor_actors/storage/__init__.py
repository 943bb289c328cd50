"""The journal, snapshots and accounts. Events are opaque bytes here."""
