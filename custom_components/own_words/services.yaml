teach:
  fields:
    config_entry_id: &person
      required: true
      selector:
        config_entry:
          integration: own_words
    command:
      selector: &command
        select:
          custom_value: true
          translation_key: command
          options:
            - "on"
            - "off"
            - toggle
            - open
            - close
            - brightness
            - "yes"
            - "no"
            - undo
            - stop
            - again
            - carer
            - wake
    entity_id: &device
      selector:
        entity:
    value: &value
      example: "40"
      selector:
        text:
    sentence: &sentence
      example: set a timer for five minutes
      selector:
        text:
    speech:
      default: next
      selector:
        select:
          translation_key: speech
          options:
            - next
            - last
    satellite_id:
      selector:
        entity:
          domain: assist_satellite

undo:
  fields:
    config_entry_id: *person

forget:
  fields:
    config_entry_id: *person
    command:
      selector: *command
    entity_id: *device
    value: *value
    sentence: *sentence
