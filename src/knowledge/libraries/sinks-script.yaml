pack: 1
description: JavaScript calls at which text becomes code, a query, a path, a request, a recipient or markup.
source: https://nodejs.org/api/
versions: as of 2027-01
sinks:
  - { kind: code, language: script, library: [global], calls: [eval, Function, AsyncFunction], arguments: ["*"] }
  - {
      kind: code,
      library: [vm],
      calls: [runInContext, runInNewContext, runInThisContext, Script, compileFunction, SourceTextModule],
      arguments: [0],
    }
  - {
      kind: code,
      source: https://github.com/patriksimek/vm2,
      library: [vm2, "*nodevm", safe-eval, eval],
      named: '(?:^|\.)vm$',
      language: script,
      calls: [run, ()],
      arguments: [0],
    }
  - {
      kind: code,
      source: https://pyodide.org/en/stable/usage/api/js-api.html,
      named: .,
      language: script,
      calls: [runPython, runPythonAsync, executeJavaScript],
      arguments: [0],
    }
  - {
      kind: code,
      source: https://github.com/extrabacon/python-shell,
      library: [python-shell],
      calls: [runString],
      arguments: [0],
    }
  - {
      kind: code,
      source: https://ejs.co/,
      library: [ejs, pug, nunjucks, dot],
      calls: [render, compile, renderString, template],
      arguments: [0],
    }
  - {
      kind: code,
      source: https://github.com/sindresorhus/run-applescript,
      library: [run-applescript],
      calls: [runAppleScript, runAppleScriptSync],
      arguments: [0],
    }
  - {
      kind: code,
      source: https://github.com/laverdet/isolated-vm,
      library: [isolated-vm, "quickjs*"],
      calls: [eval, evalSync, evalCode, compileScript],
      arguments: [0],
      contained: true,
    }

  - {
      kind: shell,
      language: script,
      library: [child_process, shelljs, ssh2, node-ssh, child-process-promise],
      calls: [exec, execSync, execCommand],
      arguments: [0],
    }
  - {
      kind: shell,
      source: https://code.visualstudio.com/api/references/vscode-api,
      library: [vscode],
      named: "[tT]erminal$",
      calls: [sendText, shellIntegration.executeCommand],
      arguments: [0],
    }
  - {
      kind: process,
      language: script,
      library: [child_process, cross-spawn, node-pty, "@lydell/node-pty", bun, nano-spawn, tinyexec],
      calls: [spawn, spawnSync, execFile, execFileSync, fork, sync, x, ()],
    }
  - {
      kind: process,
      source: https://github.com/sindresorhus/execa,
      library: [execa],
      calls: [execa, execaSync, execaCommand, execaCommandSync, command, ()],
    }
  - {
      kind: process,
      source: https://bun.com/docs/api/spawn,
      language: script,
      library: [global],
      calls: [Bun.spawn, Bun.spawnSync, Deno.Command],
    }

  - kind: sql
    source: https://node-postgres.com/apis/client
    language: script
    library:
      [
        pg,
        "pg-*",
        "mysql*",
        mariadb,
        mssql,
        sqlite3,
        sqlite,
        better-sqlite3,
        "bun:sqlite",
        postgres,
        "@vercel/postgres",
        "@neondatabase/*",
        "@libsql/*",
        "@planetscale/*",
        "@electric-sql/pglite",
        duckdb,
        "@duckdb/*",
        snowflake-sdk,
        sequelize,
        typeorm,
        knex,
        oracledb,
      ]
    named: '(?:^|[._])(?:db|DB|conn|connection|pool|database|sql|knex|sequelize|dataSource|queryRunner|tx|trx)(?:\(\))?$'
    calls: [query, execute, exec, prepare, raw, unsafe, whereRaw, orderByRaw]
    arguments: [0, 0.text, 0.sql, 0.sqlText]
  - {
      kind: sql,
      source: https://github.com/TryGhost/node-sqlite3/wiki/API,
      library: [sqlite3, sqlite, duckdb],
      calls: [all, run, get, each],
      arguments: [0],
    }
  - {
      kind: sql,
      source: https://www.prisma.io/docs/orm/prisma-client/using-raw-sql/raw-queries,
      named: .,
      calls: [$queryRawUnsafe, $executeRawUnsafe, sql.raw, Prisma.raw, sql.unsafe],
      arguments: [0],
    }

  - {
      kind: file,
      access: read,
      language: script,
      library: &fs [fs, fs/promises, fs-extra, graceful-fs],
      calls: [readFile, readFileSync, readdir, readdirSync, createReadStream, readJson, readJsonSync, opendir],
      arguments: [0],
    }
  - { kind: file, language: script, library: *fs, calls: [open, openSync], arguments: [0] }
  - {
      kind: file,
      access: write,
      language: script,
      library: *fs,
      calls:
        [
          writeFile,
          writeFileSync,
          appendFile,
          appendFileSync,
          createWriteStream,
          outputFile,
          outputFileSync,
          writeJson,
        ],
      arguments: [0],
      content: [1],
    }
  - {
      kind: file,
      access: write,
      language: script,
      library: *fs,
      calls: [rename, renameSync, copyFile, copyFileSync, cp, cpSync, move, copy, symlink, chmod],
      arguments: [0, 1],
    }
  - {
      kind: file,
      access: delete,
      language: script,
      library: *fs,
      calls: [unlink, unlinkSync, rm, rmSync, rmdir, remove, emptyDir],
      arguments: [0],
    }
  - {
      kind: file,
      access: write,
      source: https://bun.com/docs/api/file-io,
      language: script,
      library: [global, vscode],
      calls: [Bun.write, Deno.writeTextFile, Deno.writeFile, fs.writeFile],
      arguments: [0],
      content: [1],
    }
  - {
      kind: file,
      access: read,
      source: https://bun.com/docs/api/file-io,
      language: script,
      library: [global, vscode],
      calls: [Bun.file, Deno.readTextFile, Deno.readFile, fs.readFile],
      arguments: [0],
    }
  - {
      kind: file,
      access: write,
      source: https://js.langchain.com/docs/,
      language: script,
      named: "[sS]tore$",
      calls: [writeFile],
      arguments: [0],
      assumed: true,
    }
  - {
      kind: file,
      access: read,
      source: https://js.langchain.com/docs/,
      language: script,
      named: "[sS]tore$",
      calls: [readFile],
      arguments: [0],
      assumed: true,
    }

  - {
      kind: fetch,
      source: https://developer.mozilla.org/docs/Web/API/Fetch_API,
      language: script,
      library: [global, node-fetch, cross-fetch, undici, ofetch, isomorphic-fetch],
      calls: [fetch, $fetch, ofetch],
      arguments: [0, 0.url, 0.href],
    }
  - {
      kind: fetch,
      source: https://axios-http.com/docs/api_intro,
      language: script,
      library: [axios, got, ky, superagent, needle, node-fetch, cross-fetch, undici, http, https],
      calls: [get, post, put, patch, delete, head, request, ()],
      arguments: [0, 0.url, 0.hostname, 0.host],
    }
  - {
      kind: fetch,
      source: https://docs.n8n.io/integrations/creating-nodes/build/reference/http-helpers/,
      named: (?:helpers|\$http)$,
      language: script,
      calls: [httpRequest, request],
      arguments: [0, 0.url, 0.uri],
    }
  - {
      kind: fetch,
      source: https://axios-http.com/docs/instance,
      library: [axios],
      calls: [create],
      arguments: [0.baseURL],
    }
  - {
      kind: fetch,
      source: https://github.com/jsdom/jsdom,
      library: [jsdom, rss-parser],
      calls: [fromURL, parseURL],
      arguments: [0],
    }
  - {
      kind: fetch,
      source: https://jina.ai/reader/,
      language: script,
      library: [global, node-fetch, axios],
      calls: [fetch, post],
      arguments: [1.body.url, 1.body.urls, 1.body.link, 1.url],
      assumed: true,
    }

  - {
      kind: send,
      source: https://nodemailer.com/message/,
      named: .,
      language: script,
      calls: [sendMail, emails.send, sendEmail],
      arguments: [0.to, 0.To, 0.cc, 0.bcc],
    }
  - {
      kind: send,
      source: https://github.com/sendgrid/sendgrid-nodejs,
      language: script,
      library: ["@sendgrid/mail", twilio, mailgun.js, "@aws-sdk/client-ses*"],
      calls: [send, messages.create, calls.create, SendEmailCommand],
      arguments: [0.to, 1.to, 0.Destination.ToAddresses],
    }

  - {
      kind: html,
      source: https://developer.mozilla.org/docs/Web/API/Element/innerHTML,
      language: script,
      sets: [innerHTML, outerHTML, dangerouslySetInnerHTML, $html],
    }
  - {
      kind: html,
      source: https://developer.mozilla.org/docs/Web/API/HTMLIFrameElement/srcdoc,
      language: script,
      sets: [srcdoc, srcDoc],
      without: sandbox,
    }
  - {
      kind: html,
      source: https://developer.mozilla.org/docs/Web/API/Element/insertAdjacentHTML,
      language: script,
      named: .,
      calls: [insertAdjacentHTML],
      arguments: [1],
    }
  - {
      kind: html,
      source: https://developer.mozilla.org/docs/Web/API/Document/write,
      language: script,
      named: ^,
      calls:
        [
          document.write,
          document.writeln,
          createContextualFragment,
          setHTMLUnsafe,
          bypassSecurityTrustHtml,
          unsafeHTML,
        ],
      arguments: [0],
    }
  - {
      kind: html,
      source: https://api.jquery.com/html/,
      language: script,
      library: [jquery],
      named: '^(?:\$|jQuery)',
      calls: [html, append, prepend, after, before, replaceWith],
      arguments: [0],
    }
  - {
      kind: html,
      source: https://hono.dev/docs/api/context,
      language: script,
      named: "^(?:c|ctx)$",
      calls: [html],
      arguments: [0],
    }
  - {
      kind: html,
      source: https://expressjs.com/en/api.html#res.send,
      language: script,
      named: '^(?:res|response|reply)\b',
      calls: [send, end],
      arguments: [0],
      when: '<\w+[\s>]',
    }
  - {
      kind: html,
      source: https://github.com/rehypejs/rehype-raw,
      library: [react-markdown],
      calls: [(), Markdown, ReactMarkdown],
      arguments: [0.children],
      with: rehype-raw,
      without: rehype-sanitize,
    }
  - {
      kind: image,
      source: https://github.com/remarkjs/react-markdown,
      library: [react-markdown, streamdown, markdown-to-jsx, "@uiw/react-markdown-preview"],
      calls: [(), Markdown, ReactMarkdown, Streamdown],
      arguments: [0.children, 0.source],
      without: img,
    }

  - {
      kind: reply,
      source: https://expressjs.com/en/api.html#res,
      language: script,
      named: '^(?:res|response|reply|c|ctx|ws|socket|io|stream)\b',
      calls: [json, send, write, end, emit, writeSSE, text],
      arguments: ["*"],
    }
  - {
      kind: file,
      access: read,
      source: https://github.com/steveukx/git-js,
      library: [simple-git],
      calls: [simpleGit, ()],
      arguments: [0, 0.baseDir],
    }
  # The text may be a value in a fixed pipeline, which is harmless.
  - {
      kind: sql,
      source: https://www.mongodb.com/docs/manual/reference/command/aggregate/,
      library: [mongodb, mongoose, pymongo, motor, "@mongosh/*"],
      named: "(?:[cC]ollection|[pP]rovider|^db)$",
      calls: [aggregate, runCommand, runCommandWithCheck],
      arguments: [0, 1, 2, pipeline],
      assumed: true,
    }
  - {
      kind: file,
      access: write,
      language: script,
      library: *fs,
      calls: [mkdir, mkdirSync, ensureDir, ensureDirSync, ensureFile, writeJsonSync, outputJson, truncate],
      arguments: [0],
    }
  - {
      kind: file,
      access: read,
      source: https://expressjs.com/en/api.html#res.sendFile,
      language: script,
      named: "^(?:res|reply)$",
      calls: [sendFile, download],
      arguments: [0],
      without: root,
    }
  - {
      kind: file,
      access: write,
      source: The README of each library,
      library: [sharp, xlsx, exceljs],
      calls: [toFile, writeFile],
      arguments: [0, 1],
      of: ^(?!x),
    }
  - {
      kind: file,
      access: read,
      source: The README of each library,
      library: [xlsx, exceljs],
      calls: [readFile],
      arguments: [0],
    }
  - {
      kind: program,
      source: https://www.electronjs.org/docs/latest/api/shell,
      library: [electron, open],
      calls: [openExternal, openPath, open, ()],
      arguments: [0],
      assumed: true,
    }
  - {
      kind: program,
      source: https://github.com/steveukx/git-js,
      library: [simple-git],
      calls: [raw, clone],
      arguments: [0],
      assumed: true,
    }
  - {
      kind: code,
      source: https://playwright.dev/docs/api/class-page#page-add-script-tag,
      language: script,
      named: "[pP]age$",
      calls: [addScriptTag, addInitScript, evaluateHandle],
      arguments: [0, 0.content],
      contained: true,
    }
  - {
      kind: code,
      source: https://github.com/silentmatt/expr-eval,
      library: [expr-eval],
      calls: [evaluate, parse],
      arguments: [0],
      assumed: true,
    }
  - {
      kind: html,
      source: https://github.com/remarkablemark/html-react-parser,
      library: [html-react-parser],
      calls: [parse, ()],
      arguments: [0],
    }
  - {
      kind: html,
      source: https://developer.mozilla.org/docs/Web/API/Element/innerHTML,
      language: script,
      named: "[wW]ebview$",
      sets: [html],
      beside: 'webview\.html *=',
      assumed: true,
    }
  - kind: shell
    source: https://github.com/jorangreef/sudo-prompt
    library: [sudo-prompt, "@vscode/sudo-prompt"]
    calls: [exec]
  - kind: shell
    source: https://github.com/microsoft/node-pty
    library: [node-pty, "@lydell/node-pty"]
    calls: [write]
  - kind: process
    source: https://github.com/actions/toolkit/tree/main/packages/exec
    library: ["@actions/exec"]
    calls: [exec, getExecOutput]
  - kind: process
    source: https://v2.tauri.app/plugin/shell/
    library: ["@tauri-apps/*"]
    calls: [Command.create, Command]
  - { kind: code, language: script, library: [worker_threads], calls: [Worker], with: eval }
  - { kind: code, source: https://lodash.com/docs/#template, library: ["lodash*", underscore], calls: [template] }
  - kind: code
    source: https://mathjs.org/docs/expressions/security.html
    library: [mathjs]
    calls: [evaluate]
    assumed: true
    contained: true
  - kind: code
    source: https://redis.io/docs/latest/commands/eval/
    library: [redis, ioredis]
    calls: [eval]
    contained: true
  - kind: file
    access: write
    source: https://v2.tauri.app/plugin/file-system/
    library: ["@tauri-apps/*"]
    calls: [writeTextFile, writeFile, remove]
    assumed: true
  - kind: file
    access: read
    source: https://github.com/isaacs/node-glob
    library: [glob, fast-glob, globby, tinyglobby]
    calls: [glob, globSync, globby, sync, ()]
    arguments: [0, 1.cwd]
  - kind: file
    access: read
    source: https://sharp.pixelplumbing.com/api-constructor
    library: [sharp]
    calls: [()]
    given: "[pP]ath$"
  - kind: file
    access: write
    source: https://github.com/cthackers/adm-zip
    library: [adm-zip]
    calls: [extractAllTo, writeZip]
  - { kind: fetch, source: https://github.com/websockets/ws, library: [ws], calls: [WebSocket, ()] }
  - kind: fetch
    language: script
    library: [net, tls]
    calls: [connect, createConnection]
    arguments: [0.host, 1]
  - kind: html
    language: script
    named: (?:[cC]ontentDocument|[dD]oc)$
    calls: [write]
    beside: contentDocument|contentWindow
  - kind: html
    source: https://markmap.js.org/docs/packages--markmap-view
    library: [markmap-view]
    calls: [create, setData]
    arguments: ["*"]
    assumed: true
  - kind: html
    source: https://playwright.dev/docs/api/class-page#page-set-content
    library: ["*playwright*", "puppeteer*"]
    calls: [setContent, set_content]
    contained: true
  - { kind: code, language: script, named: ^$, calls: [AsyncFunction], arguments: ["*"] }
  - { kind: reply, language: script, named: "^(?!.*[pP]ort$)", calls: [postMessage] }
  - kind: program
    source: https://nodejs.org/api/esm.html#import-expressions
    language: script
    named: ^$
    calls: [import]
    assumed: true
  - kind: program
    source: https://nodejs.org/api/worker_threads.html
    library: [worker_threads]
    calls: [Worker]
    without: eval
  - kind: code
    source: https://developer.mozilla.org/docs/Web/API/HTMLScriptElement/text
    language: script
    named: "[sS]cript(?:El\\w*|Tag)?$"
    sets: [text, textContent]
    beside: createElement\(.script
  - kind: code
    source: https://mdxjs.com/packages/mdx/
    library: ["@mdx-js/mdx", next-mdx-remote/serialize]
    calls: [evaluate, evaluateSync, run, serialize]
  - kind: code
    source: https://commerce.nearform.com/open-source/react-live/
    library: [react-live, react-runner]
    calls: [LiveProvider, Runner, useRunner]
    arguments: [0.code]
  - kind: sql
    source: https://sequelize.org/docs/v6/other-topics/sub-queries/
    library: [sequelize]
    calls: [literal]
  - kind: sql
    source: https://kysely-org.github.io/kysely-apidoc/
    library: [kysely]
    calls: [CompiledQuery.raw]
  - kind: sql
    source: https://sql.js.org/documentation/Database.html
    library: [sql.js, alasql]
    calls: [run, exec, prepare, promise, ()]
  - kind: fetch
    source: https://github.com/request/request
    language: script
    library: [request, request-promise]
    calls: [get, post, ()]
    arguments: [0, 0.url, 0.uri]
  - kind: fetch
    source: https://www.electronjs.org/docs/latest/api/web-contents
    library: [electron]
    named: "(?:[wW]ebContents|[wW]in(?:dow)?)$"
    calls: [loadURL]
  - kind: file
    access: delete
    source: https://github.com/isaacs/rimraf
    library: [rimraf, del, trash]
    calls: [rimraf, rimrafSync, sync, deleteAsync, ()]
  - kind: html
    source: https://developer.mozilla.org/docs/Web/API/Response/Response
    language: script
    library: [global]
    calls: [Response]
    with: Content-Type=html
  - kind: html
    source: https://developer.mozilla.org/docs/Web/API/Blob/Blob
    language: script
    library: [global]
    calls: [Blob]
    with: type=html
    beside: window\.open\(
    assumed: true
  - kind: html
    source: https://expressjs.com/en/api.html#res.type
    language: script
    named: type\(\)$
    calls: [send]
    beside: \.type\(.(?:text/)?html
  - kind: html
    source: https://d3js.org/d3-selection/modifying
    library: [d3, d3-selection]
    calls: [html]
  - kind: sql
    source: https://typeorm.io/docs/query-builder/select-query-builder
    language: script
    named: "[qQ]ueryBuilder|^qb$"
    calls: [where, andWhere, orWhere, having, orderBy]
    assumed: true
  - {
      kind: file,
      access: write,
      library: ["*playwright*", "puppeteer*"],
      calls: [screenshot, pdf],
      arguments: [0.path, path],
    }
  - { kind: file, access: read, library: [nodemailer], calls: [sendMail], arguments: [0.attachments.path] }
  - { kind: file, access: write, library: [fluent-ffmpeg], calls: [output, save, saveToFile] }
  - { kind: shell, library: [vscode], calls: [ShellExecution] }
  - { kind: sql, library: ["@duckdb/*"], calls: [runAndRead, runAndReadAll, stream] }
  - { kind: sql, library: ["@aws-sdk/client-athena"], calls: [StartQueryExecutionCommand], arguments: [0.QueryString] }
  - { kind: code, library: [chrome-remote-interface], calls: [evaluate], arguments: [0.expression], contained: true }
  - {
      kind: html,
      library: ["@uiw/react-md-editor"],
      calls: [Markdown],
      arguments: [0.source],
      without: rehype-sanitize,
    }
  - { kind: html, language: script, library: [jquery, global], calls: [$, jQuery], when: '^\s*<\w+[\s>]' }
  - kind: file
    access: delete
    language: script
    library: [fs, fs-extra, graceful-fs]
    calls: [rmdirSync, removeSync, emptyDirSync]
    arguments: [0]
    source: https://github.com/jprichardson/node-fs-extra
  - kind: file
    access: write
    language: script
    library: [fs, fs-extra, graceful-fs]
    calls: [copySync, moveSync, symlinkSync, chmodSync]
    arguments: [0, 1]
    source: https://github.com/jprichardson/node-fs-extra
  - kind: html
    library: ["@uiw/react-markdown-preview"]
    calls: [()]
    arguments: [0.source]
    without: rehype-sanitize
    source: https://github.com/uiwjs/react-markdown-preview
  - kind: sql
    library: ["@libsql/*"]
    calls: [executeMultiple]
    arguments: [0]
    source: https://github.com/tursodatabase/libsql-client-ts
  - kind: process
    library: [tinyexec, execa]
    calls: [exec, execSync, xSync, execaNode]
    source: https://github.com/tinylibs/tinyexec
