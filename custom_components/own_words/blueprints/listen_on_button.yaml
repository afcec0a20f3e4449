blueprint:
  name: "Own Words: listen when a button is pressed"
  description: >-
    Starts listening on a voice satellite from any button or accessibility switch,
    with no wake word. The satellite must be able to start a conversation.
  domain: automation
  input:
    press:
      name: Button or switch
      description: What starts listening, such as a button's press.
      selector:
        trigger:
    satellite:
      name: Satellite
      description: It must use the person's Own Words assistant.
      selector:
        entity:
          filter:
            domain: assist_satellite
            supported_features:
              - assist_satellite.AssistSatelliteEntityFeature.START_CONVERSATION
    prompt:
      name: Prompt
      description: What the satellite says before it listens.
      default: Yes?
      selector:
        text:

mode: single
max_exceeded: silent

variables:
  satellite: !input satellite

triggers: !input press

conditions:
  - alias: The button was pressed, and did not just go offline or come back
    condition: template
    value_template: >-
      {{ trigger.to_state is not defined or (
         trigger.from_state is not none and trigger.to_state is not none
         and 'unavailable' not in [trigger.from_state.state, trigger.to_state.state]) }}
  - alias: A second press must not cut a command off, unless the satellite is stuck
    condition: template
    value_template: >-
      {{ states(satellite) not in ['listening', 'processing']
         or now() - states[satellite].last_changed > timedelta(minutes=2) }}

actions:
  - action: assist_satellite.start_conversation
    target:
      entity_id: !input satellite
    data:
      start_message: !input prompt
      preannounce: false
