"""From read files to stored polymers and measurements."""
