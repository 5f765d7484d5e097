"""The methods. Each gives paths or samples, on prepared data."""
