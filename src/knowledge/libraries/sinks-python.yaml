pack: 1
description: Python calls at which text becomes code, a query, a path, a request, a recipient or markup.
source: https://docs.python.org/3/library/
versions: as of 2027-01
sinks:
  - {
      kind: code,
      language: python,
      library: [global, builtins, RestrictedPython],
      calls: [exec, eval, __import__, compile_restricted],
      arguments: [0],
    }
  - {
      kind: code,
      library: [code, runpy, timeit, cProfile],
      calls: [runsource, runcode, push, run_path, run_module, timeit, run],
      arguments: [0],
    }
  - { kind: code, library: [pickle, dill, cloudpickle, marshal, jsonpickle], calls: [loads, decode], arguments: [0] }
  - {
      kind: code,
      language: python,
      source: https://pyyaml.org/wiki/PyYAMLDocumentation,
      library: [yaml],
      calls: [unsafe_load],
      arguments: [0],
    }
  - {
      kind: code,
      source: https://docs.sympy.org/latest/modules/core.html#sympy.core.sympify.sympify,
      library: [sympy],
      calls: [sympify, parse_expr, simplify, S, N, solve, expand, factor, integrate, diff],
      arguments: [0],
    }
  - { kind: code, source: https://github.com/pydata/numexpr, library: [numexpr], calls: [evaluate], arguments: [0] }
  - {
      kind: code,
      source: https://pandas.pydata.org/docs/reference/api/pandas.eval.html,
      language: python,
      library: [pandas],
      named: "(?:^|[._])(?:df|dataframe)$",
      calls: [eval, query],
      arguments: [0, expr],
    }
  - {
      kind: code,
      source: https://jinja.palletsprojects.com/en/stable/api/,
      library: [jinja2, mako, flask, tornado],
      of: ^(?!.*Sandbox),
      calls: [Template, from_string, render_template_string],
      arguments: [0, source],
    }
  - {
      kind: code,
      source: https://ipython.readthedocs.io/en/stable/api/generated/IPython.core.interactiveshell.html,
      library: [IPython],
      named: .,
      calls: [run_cell, run_cell_async],
      arguments: [0],
    }
  - {
      kind: code,
      source: https://jupyter-client.readthedocs.io/,
      language: python,
      library: [jupyter_client],
      named: "(?:^|[._])(?:kc|kernel|kernel_client)$",
      calls: [execute, execute_interactive],
      arguments: [0, code],
    }
  - {
      kind: code,
      source: https://nbformat.readthedocs.io/,
      library: [nbformat],
      calls: [new_code_cell],
      arguments: [0, source],
      assumed: true,
    }
  - {
      kind: code,
      source: https://reference.langchain.com/python/langchain-community,
      library: ["langchain*"],
      of: PythonREPL|PythonAst|Bash|ShellTool,
      named: "(?:^|[._])repl$",
      calls: [run, arun, invoke, ainvoke],
      arguments: [0, command, tool_input, input],
    }
  - {
      kind: code,
      source: https://playwright.dev/python/docs/api/class-page,
      library: ["*playwright*", "puppeteer*", pyppeteer, selenium],
      named: "(?:^|[._])(?:page|driver|Runtime)$",
      calls: [evaluate, execute_script, execute_async_script],
      arguments: [0, expression, params.expression],
      contained: true,
    }
  - kind: code
    source: https://e2b.dev/docs
    library: &sandboxes ["e2b*", "@e2b/*", "daytona*", "@daytona*", "@vercel/sandbox", modal, llm_sandbox]
    named: '[sS]andbox|\bsbx\b'
    calls: [run_code, runCode, exec_cell, execCell, exec, code_run, codeRun]
    arguments: [0, code, command, cmd]
    contained: true
  - kind: code
    source: https://vndee.github.io/llm-sandbox/
    library: [llm_sandbox]
    named: '(?:[sS]andbox\w*|\bsbx)(?:\(\))?$'
    calls: [run]
    arguments: [0, code]
    contained: true
  - kind: shell
    source: https://e2b.dev/docs
    library: *sandboxes
    named: '[sS]andbox|\bsbx\b'
    calls: [commands.run, runCommand, executeCommand]
    arguments: [0, command, cmd]
    contained: true
  - {
      kind: code,
      source: https://docker-py.readthedocs.io/,
      library: [docker, dockerode],
      named: "[cC]ontainer",
      calls: [exec_run, exec],
      arguments: [0, cmd, 0.Cmd],
      contained: true,
    }
  - {
      kind: code,
      source: https://docker-py.readthedocs.io/,
      library: [docker],
      named: .,
      calls: [containers.run, containers.create],
      arguments: [1, command],
      contained: true,
    }

  - {
      kind: shell,
      language: python,
      library: [os, subprocess, asyncio, commands],
      calls: [system, popen, getoutput, getstatusoutput, create_subprocess_shell],
      arguments: [0, cmd, command],
    }
  - {
      kind: shell,
      source: https://docs.paramiko.org/en/stable/api/client.html,
      library: [paramiko, fabric, asyncssh, invoke, pexpect, netmiko],
      calls: [exec_command, run, sudo, sendline, send_command],
      arguments: [0, command],
    }
  - {
      kind: shell,
      source: https://docs.paramiko.org/en/stable/api/client.html,
      named: '(?:ssh|client|child|shell)\w*$',
      language: python,
      calls: [exec_command, sendline],
      arguments: [0],
    }
  - {
      kind: process,
      language: python,
      library: [subprocess, anyio, trio],
      calls: [run, call, check_call, check_output, Popen, run_process, open_process],
    }
  - {
      kind: process,
      language: python,
      library: [asyncio, os, pexpect, pty],
      calls: [create_subprocess_exec, execv, execvp, execl, execlp, spawn, startfile],
    }
  - {
      kind: program,
      source: https://github.com/modelcontextprotocol/python-sdk,
      library: [mcp, "@modelcontextprotocol/*"],
      calls: [StdioServerParameters, StdioClientTransport],
      arguments: [command, 0.command],
    }

  - kind: sql
    source: https://peps.python.org/pep-0249/
    language: python
    library:
      [
        sqlite3,
        aiosqlite,
        "psycopg*",
        asyncpg,
        pymysql,
        aiomysql,
        mysql,
        MySQLdb,
        pyodbc,
        pymssql,
        oracledb,
        cx_Oracle,
        duckdb,
        snowflake,
        sqlalchemy,
        sqlmodel,
        "clickhouse*",
        trino,
        databases,
        databricks,
        cassandra,
        pyspark,
        peewee,
        django,
        nebula3,
        kuzu,
      ]
    named: '(?:^|[._])(?:db|con|conn|connection|cur|cs|cr|cursor|engine|pool|database|session|tx|spark)(?:\(\))?$'
    calls:
      [
        execute,
        executemany,
        executescript,
        exec_driver_sql,
        execute_sql,
        sql,
        fetch,
        fetchrow,
        fetchval,
        fetch_all,
        fetch_one,
      ]
    arguments: [0, sql, query, statement, operation]
  - {
      kind: sql,
      source: https://docs.sqlalchemy.org/en/20/core/sqlelement.html,
      library: [sqlalchemy, sqlmodel, django],
      calls: [text, literal_column, RawSQL],
      arguments: [0],
    }
  - {
      kind: sql,
      source: https://docs.djangoproject.com/en/5.2/topics/db/sql/,
      language: python,
      named: .,
      calls: [objects.raw],
      arguments: [0],
    }
  - {
      kind: sql,
      source: https://pandas.pydata.org/docs/reference/api/pandas.read_sql.html,
      library: [pandas, polars, pandasql],
      calls: [read_sql, read_sql_query, read_database, read_gbq, sqldf],
      arguments: [0, sql, query],
    }
  - {
      kind: sql,
      source: https://duckdb.org/docs/stable/clients/python/overview,
      library: [duckdb, "clickhouse*", "@clickhouse/*", "@google-cloud/bigquery", falkordb],
      calls: [query, query_df, command],
      arguments: [0, query, 0.query],
    }
  - {
      kind: sql,
      source: https://cloud.google.com/python/docs/reference/bigquery/latest,
      library: [google],
      of: ^Client$,
      calls: [query, query_and_wait],
      arguments: [0, query],
    }
  - {
      kind: sql,
      source: https://neo4j.com/docs/api/python-driver/current/,
      library: [neo4j, neo4j-driver, py2neo],
      named: "(?:^|[._])(?:tx|session|driver)$",
      calls: [run, execute_query, executeQuery],
      arguments: [0, query, query_],
    }
  - { kind: sql, source: https://docs.python-arango.com/, named: ., calls: [aql.execute], arguments: [0, query] }
  - {
      kind: sql,
      source: https://reference.langchain.com/python/langchain-community,
      library: ["langchain*", "@langchain/*", llama_index],
      of: "SQLDatabase|SqlDatabase|QuerySQL|Graph$",
      named: "(?:^|[._])(?:db|database|sql_database|graph|graph_store)$",
      calls: [run, run_no_throw, run_sql, query, structured_query],
      arguments: [0, command, query],
    }
  - kind: sql
    source: https://peps.python.org/pep-0249/
    named: ^
    when: '^[\s(]*(?:select\s[^]*\bfrom\b|with\s+\w+\s+as\b|insert\s+(?:or\s+\w+\s+)?into\b|update\s+\S+\s+set\b|delete\s+from\b|(?:drop|create|alter|truncate)\s+table\b|pragma\s|describe\s+\S+;?$|show\s+(?:columns|tables|create)\b|match\s*\()'
    calls: [execute, exec, run, all, get, each, prepare, raw, unsafe, fetch, fetchall, "*query*", "*Query*"]
    arguments: [0]

  - { kind: file, language: python, library: [global, io, codecs, aiofiles, gzip], calls: [open], arguments: [0, file] }
  - {
      kind: file,
      access: read,
      language: python,
      library: [pathlib, anyio],
      named: '^(?!.*(?:backend|client|storage|sandbox|\bfs)$).',
      calls: [read_text, read_bytes, iterdir, rglob],
      arguments: [receiver],
    }
  - {
      kind: file,
      language: python,
      library: [pathlib, anyio],
      named: "path|file|target|dest",
      calls: [open],
      arguments: [receiver],
    }
  - {
      kind: file,
      access: write,
      language: python,
      library: [pathlib, anyio],
      named: .,
      calls: [write_text, write_bytes],
      arguments: [receiver],
      content: [0],
    }
  - {
      kind: file,
      access: delete,
      language: python,
      library: [pathlib],
      named: .,
      calls: [unlink, rmdir],
      arguments: [receiver],
    }
  - { kind: file, access: read, language: python, library: [os], calls: [listdir, walk, scandir], arguments: [0] }
  - {
      kind: file,
      access: delete,
      language: python,
      library: [os, shutil],
      calls: [remove, unlink, rmdir, rmtree],
      arguments: [0],
    }
  - {
      kind: file,
      access: write,
      language: python,
      library: [os, shutil],
      calls: [rename, copy, copy2, copyfile, copytree, move, symlink, chmod],
      arguments: [0, 1, src, dst],
    }
  - {
      kind: file,
      access: read,
      source: https://pandas.pydata.org/docs/reference/io.html,
      library: [pandas, openpyxl, pypdf, PyPDF2, pdfplumber, fitz, docx, pptx, flask, fastapi, starlette, markitdown],
      calls:
        [
          read_csv,
          read_excel,
          read_parquet,
          read_pickle,
          load_workbook,
          PdfReader,
          open,
          Presentation,
          send_file,
          FileResponse,
          convert,
        ],
      arguments: [0, path],
    }
  - {
      kind: file,
      access: write,
      source: https://pandas.pydata.org/docs/reference/io.html,
      language: python,
      library: [pandas, matplotlib, openpyxl, docx, pptx],
      named: "(?:^|[._])(?:df|plt|fig|wb|workbook|doc|prs)$",
      calls: [to_csv, to_excel, to_parquet, savefig, save],
      arguments: [0],
    }

  - {
      kind: fetch,
      source: https://requests.readthedocs.io/en/latest/api/,
      language: python,
      library: [requests, httpx, aiohttp, cloudscraper, curl_cffi],
      named: "(?:http|httpx|requests|aiohttp)_?(?:client|session)?$",
      calls: [get, post, put, patch, delete, head],
      arguments: [0, url],
    }
  - {
      kind: fetch,
      source: https://requests.readthedocs.io/en/latest/api/,
      language: python,
      library: [requests, httpx, aiohttp, urllib3, curl_cffi],
      calls: [request, stream, build_request],
      arguments: [1, url],
    }
  - {
      kind: fetch,
      source: https://www.python-httpx.org/api/,
      library: [httpx, aiohttp],
      calls: [Client, AsyncClient, ClientSession],
      arguments: [base_url],
    }
  - {
      kind: fetch,
      library: [urllib, http, websockets, feedparser, trafilatura, newspaper],
      language: python,
      calls: [urlopen, urlretrieve, Request, HTTPConnection, HTTPSConnection, connect, fetch_url, Article],
      arguments: [0, url],
    }
  - {
      kind: fetch,
      source: https://playwright.dev/python/docs/api/class-page,
      library: ["*playwright*", "puppeteer*", pyppeteer],
      named: "[pP]age$",
      calls: [goto, navigate],
      arguments: [0, url, params.url, 0.url],
    }
  - {
      kind: fetch,
      source: https://www.selenium.dev/documentation/webdriver/interactions/navigation/,
      library: [selenium, selenium-webdriver],
      named: "(?:^|[._])driver$",
      calls: [get],
      arguments: [0],
    }
  - {
      kind: fetch,
      source: https://reference.langchain.com/python/langchain-community,
      library: ["langchain*", "@langchain/*"],
      calls:
        [
          WebBaseLoader,
          CheerioWebBaseLoader,
          RecursiveUrlLoader,
          UnstructuredURLLoader,
          AsyncHtmlLoader,
          PlaywrightURLLoader,
        ],
      arguments: [0, url, urls, web_path, web_paths],
    }
  - {
      kind: fetch,
      source: https://docs.firecrawl.dev/,
      library: [crawl4ai, firecrawl, "@mendable/firecrawl-js", tavily, "@tavily/core"],
      calls: [arun, scrape, scrape_url, scrapeUrl, crawl, extract],
      arguments: [0, url, urls],
      assumed: true,
    }
  - {
      kind: fetch,
      source: https://jina.ai/reader/,
      language: python,
      library: [requests, httpx, aiohttp],
      calls: [post, get],
      arguments: [json.url, json.urls, data.url, params.url],
      assumed: true,
    }

  - { kind: send, library: [smtplib], named: ., language: python, calls: [sendmail], arguments: [1, to_addrs] }
  - {
      kind: send,
      library: [smtplib, aiosmtplib],
      named: "(?:smtp|server)$",
      language: python,
      calls: [send_message, send],
      arguments: [0.To, 0.to, 0.Cc, 0.Bcc, to_addrs, recipients],
    }
  - {
      kind: send,
      source: https://docs.djangoproject.com/en/5.2/topics/email/,
      library: [django],
      calls: [send_mail, EmailMessage],
      arguments: [3, recipient_list, to],
    }
  - {
      kind: send,
      source: https://github.com/sendgrid/sendgrid-python,
      library: [sendgrid, flask_mail, yagmail, resend, twilio, boto3, agentmail],
      calls: [Mail, Message, send, messages.create, calls.create, send_email, publish],
      arguments: [to, to_emails, recipients, 0.to, Destination.ToAddresses, PhoneNumber],
    }
  - {
      kind: send,
      source: https://developers.google.com/workspace/gmail/api/guides/sending,
      named: '\busers\b',
      calls: [messages.send],
      arguments: [body.raw, 0.requestBody.raw, 0.resource.raw],
      assumed: true,
    }
  - {
      kind: send,
      source: https://docs.slack.dev/reference/methods/chat.postMessage,
      named: .,
      calls: [chat_postMessage, chat.postMessage],
      arguments: [channel, 0.channel],
    }

  - {
      kind: html,
      source: https://fastapi.tiangolo.com/advanced/custom-response/,
      library: [fastapi, starlette, markupsafe, flask, django, jinja2],
      calls: [HTMLResponse, Markup, mark_safe],
      arguments: [0, content],
    }
  - {
      kind: html,
      source: https://docs.djangoproject.com/en/5.2/ref/request-response/,
      library: [django],
      calls: [HttpResponse],
      arguments: [0],
      without: content_type,
    }
  - {
      kind: html,
      source: https://docs.streamlit.io/develop/api-reference/text/st.markdown,
      library: [streamlit],
      calls: [markdown, write],
      arguments: [0, body],
      with: unsafe_allow_html,
      assumed: true,
    }
  - {
      kind: html,
      source: https://docs.streamlit.io/develop/api-reference/custom-components/st.components.v1.html,
      library: [streamlit],
      calls: [v1.html, components.html],
      arguments: [0],
    }
  - {
      kind: html,
      source: https://ipython.readthedocs.io/en/stable/api/generated/IPython.display.html,
      library: [IPython, nicegui],
      calls: [HTML, Javascript, html],
      arguments: [0],
    }
  - {
      kind: image,
      source: https://docs.streamlit.io/develop/api-reference/text/st.markdown,
      library: [streamlit, chainlit],
      calls: [markdown, write, write_stream, Message, stream_token],
      arguments: [0, body, content],
    }

  - {
      kind: reply,
      source: https://starlette.dev/websockets/,
      language: python,
      named: '(?:socket|socketio|\bws|sio|connection)$',
      calls: [send, send_text, send_json, send_str, emit],
      arguments: ["*"],
    }

  - {
      kind: sql,
      source: https://learn.microsoft.com/kusto/api/get-started/app-basic-query,
      library: [azure, azure-kusto-data],
      of: Kusto|^Client$,
      calls: [execute, execute_query, execute_mgmt],
      arguments: [1, query],
    }
  - {
      kind: sql,
      source: The README of each library,
      library:
        [
          azure,
          "@azure/cosmos",
          simple_salesforce,
          jsforce,
          "influxdb*",
          gremlin_python,
          SPARQLWrapper,
          rdflib,
          splunklib,
          pyathena,
          pyhive,
        ],
      calls: [query_items, items.query, query, query_all, submit, setQuery, jobs.create, jobs.oneshot],
      of: ^(?!Search),
      arguments: [0, query],
    }
  # A statement that the code builds, in a language that no other row knows.
  - kind: sql
    source: https://peps.python.org/pep-0249/
    named: '(?:[cC]lient|[cC]onn\w*|[dD]river|[gG]raph|[dD]atabase|[cC]onnector)(?:\(\))?$'
    when: '[a-z]{3}[^]*\uE000|\uE000[^]*[a-z]{3}'
    calls: [execute, execute_query, executeQuery, execute_sql, run_query, runQuery]
    arguments: [0, 1, query, sql]
  - {
      kind: code,
      source: https://github.com/cohere-ai/cohere-terrarium,
      library: [requests, httpx, aiohttp, axios, global],
      calls: [post, fetch],
      beside: "^(?![^]*(?:grant_type|redirect_uri|code_verifier))",
      arguments: [json.code, json.script, json.command, 1.code, 1.body.code, 1.body.command],
      assumed: true,
      contained: true,
    }
  - {
      kind: file,
      access: read,
      source: https://gitpython.readthedocs.io/en/stable/reference.html,
      language: python,
      library: [git],
      calls: [Repo],
      arguments: [0, path],
    }
  - {
      kind: file,
      access: write,
      source: https://gitpython.readthedocs.io/en/stable/reference.html,
      language: python,
      library: [git],
      calls: [Repo.init],
      arguments: [0, path],
    }
  - {
      kind: file,
      access: write,
      source: https://gitpython.readthedocs.io/en/stable/reference.html,
      language: python,
      library: [git],
      calls: [Repo.clone_from],
      arguments: [1, to_path],
    }
  - {
      kind: fetch,
      source: https://gitpython.readthedocs.io/en/stable/reference.html,
      language: python,
      library: [git],
      calls: [Repo.clone_from],
      arguments: [0, url],
    }
  # Calls that say by their name that they run the text, in code that may not show how.
  - kind: code
    source: The names that agent frameworks give such calls
    named: ^
    calls:
      [
        execute_code,
        executeCode,
        run_code,
        runCode,
        run_python,
        run_python_code,
        execute_python,
        execute_python_code,
        executePython,
        execute_code_blocks,
        run_script,
        runScript,
        execute_script,
        executeScript,
        evaluate_code,
      ]
    arguments: [0, 1, code, command, cmd, script, 0.code, 0.command]
    assumed: true
    wrapper: true
  - kind: shell
    source: The names that agent frameworks give such calls
    named: ^
    calls:
      [
        execute_command,
        run_command,
        runCommand,
        run_shell,
        runShell,
        execute_shell,
        executeShell,
        run_shell_command,
        runShellCommand,
        execute_bash,
        run_bash,
        exec_command,
        execCommand,
      ]
    beside: ^(?![^]*\bdocument\.execCommand)
    arguments: [0, 1, code, command, cmd, script, 0.code, 0.command]
    assumed: true
    wrapper: true
  - kind: code
    source: The names that agent frameworks give such calls
    named: '(?:[iI]nterpreter|[cC]ode_?[eE]xecutor|[sS]andbox|[sS]hell|[tT]erminal|\brepl|Repl|[wW]eb[cC]ontainer\w*)(?:\(\))?$'
    calls: [execute, aexecute, exec, run, arun, eval, evaluate, executeCommand, spawn]
    arguments: [0, 1, code, command, 0.code, 0.command]
    assumed: true
    wrapper: true
  - kind: sql
    source: The names that applications give such calls
    named: ^
    calls:
      [
        run_sql,
        runSql,
        runSQL,
        execute_sql,
        executeSql,
        executeSQL,
        exec_sql,
        run_sql_query,
        execute_sql_query,
        run_cypher,
        execute_cypher,
        run_to_df,
      ]
    arguments: [0, 1, sql, query, 0.sql, 0.query, 1.sql, 1.query]
    assumed: true
    wrapper: true
  # A shell or an interpreter that stays open takes its commands as input.
  - kind: code
    source: https://docs.python.org/3/library/subprocess.html#subprocess.Popen.stdin
    named: .
    calls: [stdin.write, communicate]
    beside: '["''/](?:(?:ba|z)?sh|pwsh|powershell|cmd\.exe|python3?|deno)["'' ]|sys\.executable'
    arguments: [0, input]
    assumed: true
  - kind: shell
    source: https://libtmux.git-pull.com/
    named: "[pP]ane$"
    language: python
    calls: [send_keys]
    arguments: [0, cmd]
  - kind: sql
    source: https://www.selenium.dev/documentation/webdriver/elements/locators/#xpath
    named: .
    calls: [find_element, find_elements, xpath, locator, $x]
    when: '^(?:xpath=)?\(?\.?//[^]*\uE000'
    arguments: [0, 1]
  - {
      kind: code,
      language: python,
      source: https://pyyaml.org/wiki/PyYAMLDocumentation,
      library: [yaml],
      calls: [load],
      beside: 'Loader=yaml\.(?:Unsafe)?Loader',
      arguments: [0],
    }
  - {
      kind: code,
      language: python,
      source: https://github.com/lmfit/asteval,
      library: [asteval],
      calls: [(), eval],
      arguments: [0],
      assumed: true,
    }
  - {
      kind: code,
      source: https://github.com/andrewp-as-is/applescript.py,
      library: [applescript, osascript],
      calls: [run, AppleScript, execString],
      arguments: [0],
    }
  - { kind: file, access: write, language: python, library: [os], calls: [makedirs, mkdir], arguments: [0] }
  - {
      kind: file,
      access: write,
      language: python,
      library: [pathlib],
      calls: [touch, rename, mkdir],
      arguments: [receiver],
    }
  - {
      kind: file,
      access: write,
      language: python,
      library: [zipfile, tarfile, shutil],
      calls: [extractall, make_archive],
      arguments: [0, path],
    }
  - { kind: file, access: read, language: python, library: [glob], calls: [glob, iglob], arguments: [0] }
  - kind: file
    access: read
    source: The reference of each library
    language: python
    library: [PIL, cv2, docx, pymupdf, xlrd, soundfile, librosa, pydub, zipfile, tarfile, "langchain*", mammoth]
    calls:
      [
        open,
        imread,
        Document,
        open_workbook,
        from_file,
        ZipFile,
        TextLoader,
        PyPDFLoader,
        CSVLoader,
        UnstructuredFileLoader,
      ]
    of: ^(?!Document$)|^$
    arguments: [0, file_path]
  - {
      kind: file,
      access: read,
      source: https://python-docx.readthedocs.io/en/latest/api/document.html,
      library: [docx],
      calls: [Document, add_picture],
      arguments: [0],
    }
  - {
      kind: file,
      access: read,
      source: https://github.com/boto/boto3,
      language: python,
      named: .,
      calls: [upload_file, set_input_files],
      arguments: [0, Filename],
      assumed: true,
    }
  - { kind: file, access: write, language: python, library: [urllib], calls: [urlretrieve], arguments: [1, filename] }
  - {
      kind: file,
      access: write,
      source: https://playwright.dev/docs/api/class-page#page-screenshot,
      named: "[pP]age$",
      calls: [screenshot, pdf],
      arguments: [path, 0.path],
      assumed: true,
    }
  # GitPython hands each argument to git, where one that starts with a dash is an option.
  - kind: program
    source: https://gitpython.readthedocs.io/en/stable/tutorial.html#using-git-directly
    language: python
    named: '\b[rR]epo\w*(?:\(\))?\.git$'
    calls: [diff, log, show, checkout, fetch, pull, push, clone, ls_remote, archive, grep, execute]
    arguments: [0, 1]
    assumed: true
  - {
      kind: fetch,
      source: https://github.com/microsoft/markitdown,
      library: [markitdown],
      calls: [convert_uri, convert_url],
      arguments: [0],
    }
  - {
      kind: fetch,
      source: https://github.com/yt-dlp/yt-dlp,
      library: [yt_dlp],
      calls: [download, extract_info],
      arguments: [0],
      assumed: true,
    }
  - {
      kind: fetch,
      source: https://docs.python.org/3/library/socket.html,
      language: python,
      library: [socket, asyncio],
      calls: [create_connection, open_connection],
      arguments: [0],
    }
  - {
      kind: html,
      source: https://www.gradio.app/docs/gradio/html,
      library: [gradio, panel, dash],
      calls: [HTML],
      arguments: [0, value, result],
    }
  - kind: shell
    source: https://github.com/openatx/adbutils
    library: [ppadb, adbutils, adb_shell, uiautomator2]
    named: "[dD]evice$"
    calls: [shell]
  - kind: shell
    source: https://github.com/diyan/pywinrm
    library: [winrm, pypsrp]
    calls: [run_ps, run_cmd, execute_ps, execute_cmd]
  - kind: shell
    source: https://sh.readthedocs.io/
    language: python
    library: [sh]
    calls: [bash, sh]
    arguments: ["*"]
  - kind: shell
    source: https://book.rada.re/scripting/r2pipe.html
    library: [r2pipe, rzpipe]
    named: ^r2$
    calls: [cmd, cmdj]
  - kind: code
    source: https://rpy2.github.io/doc/latest/html/robjects_rinstance.html
    library: [rpy2]
    calls: [r]
  - kind: code
    source: https://www.mathworks.com/help/matlab/matlab-engine-for-python.html
    library: [matlab, oct2py]
    calls: [eval, evalc]
  - kind: code
    source: https://docs.sympy.org/latest/modules/utilities/lambdify.html
    library: [sympy]
    calls: [lambdify]
    arguments: [1, expr]
  - kind: code
    source: https://pywebview.flowrl.com/api/
    language: python
    named: .
    calls: [evaluate_js, runJavaScript, run_javascript]
  - kind: code
    source: https://reference.langchain.com/python/langchain_core/
    library: ["langchain*"]
    calls: [from_template]
    beside: "template_format=.jinja2"
    with: template_format
    assumed: true
    contained: true
  - kind: code
    source: https://pyautogui.readthedocs.io/en/latest/keyboard.html
    library: [pyautogui]
    calls: [typewrite, write]
    assumed: true
  - kind: program
    language: python
    library: [importlib]
    calls: [spec_from_file_location, SourceFileLoader]
    arguments: [1]
  - kind: program
    source: https://github.com/kubernetes-client/python/blob/master/examples/pod_exec.py
    library: [kubernetes]
    calls: [stream]
    arguments: [command]
    contained: true
  - { kind: sql, source: https://docs.pola.rs/user-guide/sql/intro/, library: [polars], calls: [execute, sql] }
  - kind: sql
    source: https://boto3.amazonaws.com/v1/documentation/api/latest/
    library: [boto3, aioboto3]
    named: .
    calls: [start_query_execution, execute_statement, start_query]
    arguments: [QueryString, queryString, sql, Sql, Statement]
  - kind: sql
    source: https://supabase.com/docs/reference/python/rpc
    named: .
    calls: [rpc]
    arguments: [1.sql, 1.sql_query, 1.query_text]
    assumed: true
  - kind: sql
    source: https://www.mongodb.com/docs/manual/reference/operator/query/
    library: [pymongo, motor, mongodb]
    calls: [find, delete_many, deleteMany, update_many, updateMany]
    assumed: true
  - kind: sql
    source: https://elasticsearch-py.readthedocs.io/
    library: [elasticsearch, opensearchpy]
    calls: [search, delete_by_query]
    arguments: [body]
    assumed: true
  - kind: fetch
    source: https://docs.sqlalchemy.org/en/20/core/engines.html
    library: [sqlalchemy]
    calls: [create_engine, create_async_engine]
    assumed: true
  - kind: fetch
    source: https://feedparser.readthedocs.io/
    library: [feedparser]
    calls: [parse]
    given: (?:url|link)$
  - kind: fetch
    source: https://websocket-client.readthedocs.io/
    library: [websocket]
    calls: [create_connection, WebSocketApp]
  - kind: fetch
    source: https://www.python-httpx.org/api/
    library: [httpx, requests]
    calls: [Request]
    arguments: [1, url]
  - { kind: fetch, language: python, library: [urllib], of: opener, calls: [open] }
  - kind: fetch
    source: https://doc.courtbouillon.org/weasyprint/stable/
    library: [weasyprint]
    calls: [HTML]
    arguments: [url]
  - { kind: file, language: python, library: [os, fsspec], calls: [open] }
  - kind: file
    access: write
    language: python
    library: [os]
    calls: [replace, renames, link]
    of: ^$
    beside: 'os\.(?:replace|renames|link)\('
    named: ^os$
    arguments: [0, 1]
    assumed: true
  - { kind: file, access: write, language: python, library: [sqlite3, aiosqlite], calls: [connect] }
  - { kind: file, access: read, language: python, library: [pathlib], calls: [glob, rglob] }
  - kind: file
    access: read
    source: https://numpy.org/doc/stable/reference/generated/numpy.load.html
    library: [numpy, torch, joblib]
    calls: [load, loadtxt]
  - kind: file
    access: delete
    source: https://github.com/Tinche/aiofiles
    library: [aiofiles, send2trash]
    calls: [remove, unlink, send2trash]
  - kind: file
    access: write
    source: https://pillow.readthedocs.io/en/stable/reference/Image.html
    library: [PIL, cv2]
    calls: [save, imwrite]
  - kind: file
    access: write
    source: https://docs.paramiko.org/en/stable/api/sftp.html
    library: [paramiko]
    named: sftp$
    calls: [get, put]
    arguments: [0, 1]
  - kind: file
    access: write
    source: https://boto3.amazonaws.com/v1/documentation/api/latest/
    library: [boto3]
    calls: [download_file]
    arguments: [2, Filename]
  - kind: html
    source: https://doc.qt.io/qtforpython-6/PySide6/QtWebEngineWidgets/QWebEngineView.html
    language: python
    named: .
    beside: QWebEngine
    calls: [setHtml]
  - kind: code
    language: python
    library: [types]
    calls: [FunctionType]
  - kind: program
    language: python
    library: [importlib]
    calls: [import_module]
    near: true
    when: '^\uE000$'
    assumed: true
  - kind: shell
    language: python
    library: [os, subprocess, builtins]
    calls: ["[]"]
    assumed: true
  - kind: code
    language: python
    library: [os]
    calls: [write]
    beside: \bpty\.(?:openpty|fork)
    arguments: [1]
    assumed: true
  - kind: code
    source: https://github.com/scoder/lupa
    library: [lupa, execjs, js2py]
    calls: [execute, eval, exec_, compile, eval_js]
  - kind: sql
    source: https://docs.djangoproject.com/en/stable/ref/models/querysets/#extra
    language: python
    named: \bobjects\b
    calls: [extra]
    arguments: [where, select, tables, order_by]
  - kind: sql
    source: https://tortoise.github.io/connections.html
    library: [tortoise, ibis]
    calls: [execute_query, execute_query_dict, execute_script, raw_sql]
  - kind: sql
    source: https://docs.streamlit.io/develop/api-reference/connections/st.connections.sqlconnection
    library: [streamlit]
    of: ^connection$
    calls: [query]
  - kind: sql
    source: https://boto3.amazonaws.com/v1/documentation/api/latest/reference/services/neptunedata.html
    language: python
    named: .
    calls: [execute_open_cypher_query, execute_gremlin_query]
    arguments: [openCypherQuery, gremlinQuery]
  - kind: sql
    source: https://redis.readthedocs.io/en/stable/commands.html
    library: [redis]
    calls: [execute_command]
    arguments: [0]
  - kind: fetch
    language: python
    library: [requests, httpx, aiohttp]
    calls: ["[]"]
    arguments: [0, url]
  - kind: fetch
    source: https://www.tornadoweb.org/en/stable/httpclient.html
    library: [tornado]
    calls: [fetch, HTTPRequest]
    arguments: [0, url]
  - kind: fetch
    source: https://pandas.pydata.org/docs/reference/io.html
    library: [pandas]
    calls: [read_html]
    given: (?:url|link)$
  - kind: fetch
    source: https://docs.llamaindex.ai/en/stable/api_reference/readers/web/
    library: [llama_index]
    of: Web\w*Reader$
    calls: [load_data]
    arguments: [0, urls]
  - kind: fetch
    source: https://reference.langchain.com/python/langchain-community
    library: ["langchain*"]
    of: Requests(?:Wrapper)?$
    named: requests_wrapper$
    calls: [get, aget, post, apost, put, patch, delete]
    arguments: [0, url]
  - kind: file
    access: write
    source: https://pandas.pydata.org/docs/reference/io.html
    library: [pandas, numpy, torch, joblib]
    calls: [to_json, to_pickle, to_html, savetxt, savez]
  - kind: file
    access: write
    source: https://numpy.org/doc/stable/reference/routines.io.html
    library: [numpy]
    calls: [save]
  - kind: html
    source: https://starlette.dev/responses/
    library: [fastapi, starlette]
    calls: [Response, StreamingResponse]
    with: media_type=html
    arguments: [0, content]
  - kind: html
    source: https://docs.aiohttp.org/en/stable/web_reference.html
    library: [aiohttp, flask, quart]
    calls: [Response]
    with: content_type=html
    arguments: [0, text, body]
  - kind: html
    source: https://flask.palletsprojects.com/en/stable/api/
    library: [flask, quart]
    calls: [make_response, Response]
    when: <\w+[\s>]
  - kind: html
    source: https://dash.plotly.com/dash-core-components/markdown
    library: [dash]
    calls: [Markdown]
    with: dangerously_allow_html
    arguments: [0, children]
  # Ready-made chains, which run what the LLM writes before they give it back.
  - kind: code
    source: https://github.com/langchain-ai/langchain-experimental
    library: ["langchain*", llama_index]
    of: ^(?:C?PALChain|LLMBashChain|LLMSymbolicMathChain|(?:Pandas|Polars)QueryEngine|create_(?:python|spark_dataframe|xorbits)_agent)$
    calls: &runs [run, arun, invoke, ainvoke, call, query, aquery, ()]
    arguments: [result]
  - kind: sql
    source: https://docs.langchain.com/oss/python/security-policy
    library: ["langchain*", "@langchain/*", llama_index]
    of: ^(?:S(?:QL|ql)Database\w*Chain|\w*(?:Cypher|Sparql|Graph)QAChain|NLSQLTableQueryEngine|SQLTableRetrieverQueryEngine)$
    calls: *runs
    arguments: [result]
  - kind: fetch
    source: https://docs.langchain.com/oss/python/security-policy
    library: ["langchain*"]
    of: ^(?:APIChain|LLMRequestsChain)$
    beside: ^(?![^]*limit_to_domains=\[)
    calls: *runs
    arguments: [result]
  - kind: sql
    source: https://reference.langchain.com/python/langchain-community
    library: ["langchain*", "@langchain/*"]
    of: ^QueryS(?:QL|ql)
    calls: [invoke, ainvoke]
  - kind: code
    source: https://github.com/sinaptik-ai/pandas-ai
    library: [pandasai]
    calls: [chat, run, follow_up]
    without: sandbox
    arguments: [result]
  - kind: sql
    source: https://github.com/vanna-ai/vanna
    library: [vanna]
    named: ^vn$
    calls: [ask]
    arguments: [result]
  - kind: code
    source: https://github.com/vanna-ai/vanna
    library: [vanna]
    named: ^vn$
    calls: [get_plotly_figure]
    arguments: [0, plotly_code]
  - kind: code
    source: https://microsoft.github.io/autogen/0.2/docs/tutorial/code-executors
    library: [autogen]
    beside: 'use_docker["'']: *False|LocalCommandLineCodeExecutor\('
    calls: [initiate_chat]
    arguments: [result]
    assumed: true
  - kind: code
    source: https://docs.openinterpreter.com/settings/all-settings
    library: [interpreter]
    beside: auto_run *= *True
    calls: [chat]
    arguments: [result]
  - { kind: file, access: read, library: [mcp, fastmcp], calls: [Image, Audio, File], arguments: [0, path] }
  - { kind: file, access: read, library: [googleapiclient], calls: [MediaFileUpload], arguments: [0, filename] }
  - { kind: file, access: read, library: [docling], calls: [convert], arguments: [0, source] }
  - { kind: file, access: write, library: [reportlab], calls: [SimpleDocTemplate, Canvas], arguments: [0, filename] }
  - { kind: file, access: write, library: [moviepy], calls: [write_videofile, write_audiofile, write_gif] }
  - { kind: fetch, library: [crawl4ai], calls: [arun_many], arguments: [0, urls] }
  - kind: fetch
    library: [mcp, "@modelcontextprotocol/*"]
    calls: [sse_client, streamable_http_client, SSEClientTransport, StreamableHTTPClientTransport]
    arguments: [0, url]
    source: https://py.sdk.modelcontextprotocol.io/client/
  - kind: html
    library: [streamlit]
    calls: [html]
    arguments: [0, body]
    with: unsafe_allow_javascript
    source: https://github.com/streamlit/streamlit
  - kind: image
    library: [streamlit]
    calls: [info, success, warning, error, caption]
    arguments: [0, body]
    source: https://github.com/streamlit/streamlit
  - kind: fetch
    library: [markitdown]
    calls: [convert]
    arguments: [0, source]
    source: https://github.com/microsoft/markitdown
  - kind: code
    library: [smolagents]
    calls: [evaluate_python_code]
    arguments: [0, code]
    assumed: true
    source: https://github.com/huggingface/smolagents
  - kind: send
    library: [django]
    calls: [EmailMultiAlternatives]
    arguments: [3, to, cc, bcc]
    source: https://docs.djangoproject.com/en/5.2/topics/email/
  - kind: code
    source: https://docker-py.readthedocs.io/
    library: [docker]
    calls: [exec_create]
    arguments: [1, cmd]
    contained: true
  - kind: html
    source: https://docs.djangoproject.com/en/5.2/ref/utils/
    library: [django]
    calls: [format_html, Template, from_string]
    arguments: [0, template_string, template_code]
  - kind: sql
    source: https://databricks-sdk-py.readthedocs.io/en/latest/workspace/sql/statement_execution.html
    named: statement_execution$
    calls: [execute_statement]
    arguments: [0, statement]
