"""DuckDB over one state of a store: the views, and what every command looks up in them."""
