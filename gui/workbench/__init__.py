"""What all tabs share: the worker, the transport, the settings panel and the blackboard."""
