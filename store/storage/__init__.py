"""The folder on disk: its catalog, consistent reads, transactions, snapshots and housekeeping."""
