"""Own Words: voice control that learns a person's own words."""
