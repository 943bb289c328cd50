"""The tools that every toolset has."""
