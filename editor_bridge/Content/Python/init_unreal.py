import ue_agent_bridge.lifecycle

ue_agent_bridge.lifecycle.start()
