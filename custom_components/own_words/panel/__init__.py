"""The sidebar panel: websocket commands, views and the web page."""
