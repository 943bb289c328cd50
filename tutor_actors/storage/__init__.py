"""The journal, snapshots, courses and accounts, and all the SQL. Events and courses are opaque bytes here."""
