"""What differs between the formats of a store, and how an older one is read and upgraded."""
