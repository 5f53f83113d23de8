pack: 1
description: Events, queues and pipes, which carry text from one part of a program to another.
source: https://nodejs.org/api/events.html
versions: as of 2027-01
summaries:
  - { does: emits, named: ., calls: [emit, publish, xadd, webContents.send] }
  - { does: listens, named: ., calls: ["on", once, addListener, subscribe] }
  - { does: listens, named: ., calls: [subscribe], on: [1.next] }
  - { does: listens, named: ., calls: [xread], on: [result] }
  - {
      does: emits,
      source: https://flask-socketio.readthedocs.io/en/latest/api.html,
      library: [flask_socketio],
      calls: [emit],
    }
  - { does: emits, named: &webStorage "(?:local|session)Storage$", calls: [setItem] }
  - { does: listens, named: *webStorage, calls: [getItem], on: [result] }
  - { does: listens, source: https://docs.nestjs.com/techniques/events, named: ^$, calls: [OnEvent], on: [decorated] }

  - does: emits
    source: &qt https://doc.qt.io/qtforpython-6/tutorials/basictutorial/signals_and_slots.html
    language: python
    library: &qtPackages ["PyQt*", "PySide*", qtpy]
    calls: [emit]
    by: [receiver]
    on: ["*"]
  - { does: listens, source: *qt, language: python, library: *qtPackages, calls: [connect], by: [receiver], on: [0] }
  - {
      does: emits,
      source: &rxjs https://rxjs.dev/guide/subject,
      library: [rxjs],
      calls: [next],
      by: [receiver],
      on: [0],
    }
  - { does: listens, source: *rxjs, library: [rxjs], calls: [subscribe], by: [receiver], on: [0, 0.next] }
  - { does: listens, source: *rxjs, library: [rxjs], calls: [asObservable], by: [receiver], on: [result] }

  - {
      does: emits,
      source: &ipc https://www.electronjs.org/docs/latest/tutorial/ipc,
      named: (?:ipcRenderer|sender)$,
      calls: [send],
    }
  - { does: emits, source: *ipc, named: ipcRenderer$, calls: [invoke], answers: true }
  - { does: listens, source: *ipc, named: ipcMain$, calls: [handle], answers: true }

  - does: emits
    source: &messages https://developer.chrome.com/docs/extensions/develop/concepts/messaging
    named: (?:runtime|tabs)$
    calls: [sendMessage]
    channel: messages
    on: ["*"]
    answers: true
  - {
      does: listens,
      source: *messages,
      named: onMessage$,
      calls: [addListener],
      channel: messages,
      on: [0],
      answers: true,
    }
  - { does: emits, named: "[pP]ort$", calls: [postMessage], channel: messages, on: [0] }
  - does: emits
    source: &storage https://developer.chrome.com/docs/extensions/reference/api/storage
    named: &area storage\.(?:local|sync|session)$
    calls: [set]
    channel: storage
    on: [0]
  - { does: listens, source: *storage, named: *area, calls: [get], channel: storage, on: [result, 0, 1] }

  - does: emits
    source: &threads https://nodejs.org/api/worker_threads.html
    language: script
    named: &peer "(?:^process|[wW]orker|[cC]hild(?:Process)?|fork\\(\\))$"
    calls: [send, postMessage]
    channel: messages
    on: [0]
  - {
      does: listens,
      source: *threads,
      language: script,
      named: *peer,
      calls: ["on", once],
      when: ^message$,
      channel: messages,
    }
  - { does: listens, source: *threads, named: parentPort$, calls: ["on", once], when: ^message$, channel: messages }
  - {
      does: emits,
      language: python,
      library: [multiprocessing],
      named: "conn$|pipe$",
      calls: [send],
      channel: pipe,
      on: [0],
    }
  - {
      does: emits,
      source: &socket https://docs.python.org/3/library/socket.html,
      language: python,
      named: .,
      calls: [sendall],
      channel: pipe,
      on: [0],
    }
  - {
      does: listens,
      source: *socket,
      language: python,
      named: "^(?!.*(?:ws|websocket)$).",
      calls: [recv],
      channel: pipe,
      on: [result],
    }

  - {
      does: emits,
      source: &bullmq https://docs.bullmq.io/guide/workers,
      library: [bullmq],
      named: "[qQ]ueue$",
      calls: [add],
      channel: jobs,
      on: [1],
    }
  - { does: listens, source: *bullmq, library: [bullmq], calls: [Worker], channel: jobs, on: [1], under: data }
  - {
      does: listens,
      source: https://docs.nestjs.com/techniques/queues,
      named: ^$,
      calls: [Processor],
      channel: jobs,
      on: [decorated.process],
      under: data,
    }
  - {
      does: emits,
      source: &celery https://docs.celeryq.dev/en/stable/userguide/tasks.html,
      named: .,
      calls: [send_task],
      by: [0, name],
      on: [1, args],
    }
  - {
      does: listens,
      source: *celery,
      language: python,
      named: ^,
      calls: [task, shared_task],
      by: [name],
      on: [decorated],
    }
  - {
      does: emits,
      source: &redis https://redis.readthedocs.io/en/stable/advanced_features.html,
      language: python,
      library: [redis],
      calls: [publish],
      channel: pubsub,
      on: [1, message],
    }
  - {
      does: listens,
      source: *redis,
      library: [redis],
      calls: [listen, get_message],
      channel: pubsub,
      on: [result],
      under: data,
    }
  - {
      does: emits,
      source: &pika https://pika.readthedocs.io/en/stable/modules/channel.html,
      named: .,
      calls: [basic_publish],
      by: [routing_key, 1],
      on: [body, 2],
    }
  - {
      does: listens,
      source: *pika,
      named: .,
      calls: [basic_consume],
      by: [queue, 0],
      on: [on_message_callback, 1],
      parameter: 3,
    }
  - {
      does: emits,
      source: &amqp https://amqp-node.github.io/amqplib/channel_api.html,
      named: .,
      calls: [sendToQueue],
      on: [1],
    }
  - { does: listens, source: *amqp, language: script, named: ., calls: [consume], on: [1], under: content }

  - {
      does: emits,
      source: &router https://reactrouter.com/api/hooks/useNavigate,
      library: ["react-router*"],
      of: useNavigate,
      calls: ["()"],
      channel: route state,
      on: [1.state],
    }
  - {
      does: listens,
      source: *router,
      library: ["react-router*"],
      calls: [useLocation],
      channel: route state,
      on: [result],
      under: state,
    }
