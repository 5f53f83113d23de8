pack: 1
description: Calls into packages that no row knows, judged by their own names and those of their arguments.
source: naming conventions
versions: as of 2027-01
sinks:
  - kind: file
    access: read
    named: ^
    calls:
      [
        "load*",
        "read*",
        "open*",
        "import*",
        "upload*",
        "send*",
        "parse*",
        "extract*",
        "convert*",
        "attach*",
        "transcribe*",
        "from_file*",
        "from_path",
        "fromFile*",
        "fromPath",
        "*Reader",
        "*Loader",
        "*FileClip",
        "*FileUpload",
        "*InputFile",
      ]
    given: &path (?:[pP]ath|[fF]ile(?:_?[nN]ame)?|[dD]ir(?:ectory)?|[fF]older)s?$
    arguments: &paths ["*", 0.path, 0.filePath]
    assumed: true
    fallback: true
  - kind: file
    access: write
    named: ^
    calls: ["save*", "Save*", "write*", "export*", "download*", "dump*", "to_*", "toFile*", "*Writer"]
    given: *path
    arguments: *paths
    assumed: true
    fallback: true
  - kind: fetch
    named: ^
    calls:
      [
        "fetch*",
        "download*",
        "scrape*",
        "crawl*",
        "load*",
        "open",
        "navigate*",
        "visit*",
        "connect*",
        "create_conn*",
        "extract*",
        "convert*",
        "request*",
        "from_url",
        "fromUrl",
        "fromURL",
        "*Loader",
      ]
    given: (?:url|Url|URL|uri|Uri|[lL]ink)s?$
    arguments: ["*", 0.url]
    assumed: true
    fallback: true
  - kind: code
    named: ^(?!.*(?:[rR]eg[eE]xp?|[pP]attern|_RE$|^re$))
    calls: ["run*", "exec*", "eval*", "*shell", "*Shell", cmd, system, "send_command*", "sendCommand*", "spawn*"]
    given: ^(?:(?:shell|python|py|js|bash|lua|ps|full|r)_?)?(?:[cC]ommand|[cC]md|[sS]cript|[cC]ode|expression|expr)$
    arguments: ["*", 0.command, 0.script, 0.code]
    assumed: true
    fallback: true
  - kind: sql
    named: ^
    calls: ["run*", "exec*", "*query*", "*Query*", "*sql*", "*Sql*"]
    given: ^(?:sql|cypher|sparql|kql|soql|promql|statement)(?:_?[qQ]uery)?$
    arguments: ["*", 0.sql]
    assumed: true
    fallback: true
  # A value that is pasted between quotes after a comparison, as in the filters of search engines and trackers.
  - kind: sql
    named: ^(?!re$|.*(?:[lL]og|[sS]oup|document))
    calls: ["query*", "search*", "*_query", "exec*", where, andWhere, orWhere, having, filter, delete, or, or_, jql]
    when: '(?:^|[\s(,])[a-z_][\w./]*(?:\s*(?:[!=]?=|~)\s*|\s+(?:i?like|eq|contains)\s+)["'']%?\uE000|\(\w+=\*?\uE000|\w\.(?:i?like|eq)\.%?\uE000'
    arguments: ["*"]
    assumed: true
  # An event that tells a browser where to go.
  - kind: fetch
    named: ^
    calls: ["Navigate*"]
    arguments: [url]
    assumed: true
    wrapper: true
  # A database function that runs the statement which it is given.
  - kind: sql
    named: .
    calls: [rpc]
    beside: 'rpc\(\s*["'']\w*(?:exec|run|raw)\w*(?:sql|query)'
    arguments: [1.query, 1.sql, 1.sql_query, 1.query_text]
    assumed: true
  - kind: send
    named: ^
    calls: ["sendEmail*", "send_email*", "sendMail*", "send_mail*", forwardEmail, forward_email]
    arguments: [0.to, 1.to, to, to_email, recipient, recipients]
    assumed: true
    wrapper: true
  # Whatever starts a shell or an interpreter by its name.
  - kind: process
    named: ^
    calls: ["exec*", "spawn*", "run*"]
    when: ^(?:[\w/]*/)?(?:(?:ba|z)?sh|cmd(?:\.exe)?|powershell|pwsh|python3?|node|osascript)$
  # Query languages of single products.
  - kind: sql
    named: ^
    calls:
      [
        queryExecute,
        executeDql,
        executeKql,
        execute_kql,
        run_kql,
        executeSoql,
        execute_soql,
        execute_sparql,
        executeSparql,
        execute_promql,
        execute_spl,
      ]
    arguments: [0, 1, query, 0.query, 1.query, 0.body.query]
    assumed: true
    wrapper: true
  - kind: fetch
    named: ^
    calls: ["*Client", "create*Client", "connect*"]
    given: ^(?:host(?:name)?|base_url|endpoint(?:_url)?)$
    arguments: ["*", 0.host, 0.baseUrl, 0.baseURL, 0.endpoint]
    near: true
    assumed: true
    fallback: true
  # A Tauri command is Rust, which is not read, so its argument's name must say what it does.
  - kind: file
    source: &tauri https://v2.tauri.app/develop/calling-rust/
    library: &tauriApi ["@tauri-apps/api*"]
    calls: [invoke]
    arguments: [1.path, 1.filePath]
    assumed: true
  - kind: shell
    source: *tauri
    library: *tauriApi
    calls: [invoke]
    arguments: [1.command, 1.script]
    assumed: true
  - kind: sql
    source: *tauri
    library: *tauriApi
    calls: [invoke]
    arguments: [1.sql]
    assumed: true
  # One word is enough for `--upload-pack=COMMAND`, `--pre=PROGRAM` or `--output=PATH`.
  - kind: program
    source: https://git-scm.com/docs/git-fetch
    after: '^git (?:-[Cc] \S+ )*(?:fetch|pull|push|ls-remote|grep)\b'
  - kind: program
    source: https://github.com/BurntSushi/ripgrep/blob/master/GUIDE.md#preprocessor
    after: ^rg\b
  - kind: file
    source: https://git-scm.com/docs/git-diff
    access: write
    after: '^git (?:-[Cc] \S+ )*(?:diff|log|show)\b'
  - kind: send
    library: [requests, httpx, aiohttp, axios, global]
    calls: [post, fetch]
    arguments: [json.recipient, json.recipients, 1.recipient, 1.recipients, 1.body.recipient, 1.body.recipients]
    assumed: true
