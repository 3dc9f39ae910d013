"""Making and changing dashboards by message."""
