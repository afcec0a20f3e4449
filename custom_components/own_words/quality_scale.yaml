# Our own assessment: Home Assistant does not grade custom integrations.
rules:
  # Bronze
  action-setup: done
  appropriate-polling:
    status: exempt
    comment: Nothing is polled.
  brands:
    status: done
    comment: The icon is in the brand folder.
  common-modules: done
  config-flow-test-coverage: done
  config-flow: done
  dependency-transparency:
    status: done
    comment: Every requirement is an open-source package from PyPI.
  docs-actions: done
  docs-conditions:
    status: exempt
    comment: It adds no conditions.
  docs-high-level-description: done
  docs-installation-instructions: done
  docs-removal-instructions: done
  docs-triggers:
    status: exempt
    comment: It adds no triggers. Its events are in docs/settings.md.
  entity-event-setup: done
  entity-unique-id: done
  has-entity-name: done
  runtime-data: done
  test-before-configure: done
  test-before-setup: done
  unique-config-entry: done

  # Silver
  action-exceptions: done
  config-entry-unloading: done
  docs-configuration-parameters: done
  docs-installation-parameters: done
  entity-unavailable:
    status: done
    comment: >-
      The sensors are unavailable without the model. The speech entities stay
      available, so that the person is told why nothing happens.
  integration-owner:
    status: todo
    comment: The project has no public repository yet, and so no code owner.
  log-when-unavailable:
    status: exempt
    comment: There is no device or service to lose. A missing model is a repair.
  parallel-updates: done
  reauthentication-flow:
    status: exempt
    comment: There are no credentials.
  test-coverage:
    status: todo
    comment: Coverage of every module above 95% has not been measured.

  # Gold
  devices: done
  diagnostics: done
  discovery-update-info:
    status: exempt
    comment: An entry is a person, who cannot be discovered.
  discovery:
    status: exempt
    comment: An entry is a person, who cannot be discovered.
  docs-data-update:
    status: exempt
    comment: It fetches no data, apart from the model once.
  docs-examples: done
  docs-known-limitations: done
  docs-supported-devices: done
  docs-supported-functions: done
  docs-troubleshooting: done
  docs-use-cases: done
  dynamic-devices:
    status: exempt
    comment: Each entry has one device.
  entity-category: done
  entity-device-class:
    status: exempt
    comment: No device class fits these entities.
  entity-disabled-by-default:
    status: exempt
    comment: Each entity is needed, or changes only when somebody speaks.
  entity-translations: done
  exception-translations: done
  icon-translations: done
  reconfiguration-flow: done
  repair-issues: done
  stale-devices:
    status: exempt
    comment: The one device goes with its entry.

  # Platinum
  async-dependency:
    status: exempt
    comment: >-
      Recognition is computing, on a thread of its own. The one download runs in
      the executor.
  inject-websession:
    status: exempt
    comment: The one download is made by Hugging Face's client, which takes none.
  strict-typing: done
