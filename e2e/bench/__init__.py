"""`make bench`: time Cockpit and its peers. Nothing here passes or fails."""
