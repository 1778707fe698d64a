"""A whole class on one server, played over the websockets that browsers use."""
