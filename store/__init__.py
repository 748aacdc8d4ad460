"""An embedding database and feature store for polymers."""
