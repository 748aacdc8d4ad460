"""DuckDB over one state of a store, and the SQL of the views."""
