pack: 1
description: The calls that make text safe, test it, or check who is calling.
source: https://docs.python.org/3/library/ and https://developer.mozilla.org/docs/Web/JavaScript/Reference
versions: as of 2027-01
sanitisers:
  - { clears: all, library: [sentence_transformers], calls: [encode] }
  - { clears: [file], library: [path], calls: [extname] }
  - { clears: [html], language: script, library: [jquery], named: '^(?:\$|jQuery)\(\)', calls: [text] }
  - does: parses
    clears: all
    language: python
    library: [global, uuid, datetime]
    calls: [int, float, UUID, strptime, fromisoformat]
  - does: checks
    clears: all
    language: script
    library: [global]
    calls: [Number.isInteger, Number.isSafeInteger, Number.isFinite]
  - clears: [html]
    source: https://developer.mozilla.org/docs/Web/API/TrustedTypePolicy
    named: "[pP]olicy$"
    calls: [createHTML]
  - {
      clears: [html],
      source: https://github.com/markdown-it/markdown-it,
      language: script,
      library: [markdown-it],
      named: "^md$",
      calls: [render, renderInline],
      unless: html,
      beside: '^(?![^]*\(\s*.commonmark.[,)])',
    }
  - {
      clears: [html],
      source: https://github.com/micromark/micromark,
      library: [micromark, remark, unified],
      calls: [micromark, process, processSync],
      unless: allowDangerousHtml,
      beside: '^(?![^]*(?:\bsanitize: *false|allowDangerousProtocol))',
    }
  - {
      clears: all,
      language: python,
      library: [global, builtins],
      calls:
        [
          int,
          float,
          bool,
          len,
          isinstance,
          hasattr,
          hash,
          id,
          type,
          round,
          abs,
          sum,
          any,
          all,
          range,
          ord,
          callable,
          print,
        ],
    }
  - {
      clears: all,
      language: script,
      library: [global],
      calls:
        [
          Number,
          parseInt,
          parseFloat,
          Boolean,
          BigInt,
          Date,
          isNaN,
          Array.isArray,
          Math.max,
          Math.min,
          Math.round,
          Math.floor,
          Math.ceil,
          Math.abs,
        ],
    }
  - {
      clears: all,
      named: .,
      calls:
        [
          hexdigest,
          digest,
          hex,
          isoformat,
          strftime,
          toISOString,
          toLocaleDateString,
          toLocaleTimeString,
          toFixed,
          startswith,
          endswith,
          startsWith,
          endsWith,
          includes,
          indexOf,
          lastIndexOf,
          findIndex,
          count,
          index,
          test,
          has,
          exists,
          is_file,
          is_dir,
          isdigit,
        ],
    }
  - {
      clears: all,
      library: [uuid, hashlib, crypto, datetime, decimal, tiktoken],
      calls: [UUID, uuid5, md5, sha1, sha256, createHash, strptime, fromisoformat, Decimal, encode, ()],
    }
  - { clears: all, library: [global, urllib, querystring, requests], calls: [urlencode, URLSearchParams] }
  - {
      clears: [shell, program],
      library: [shlex, pipes, shell-quote, shell-escape, shescape],
      calls: [quote, join, quoteAll, ()],
    }
  - { clears: [code], language: python, library: [global], calls: [repr] }
  - {
      clears: [file],
      library: [os, ntpath, posixpath, path, werkzeug, sanitize-filename, pathvalidate, filenamify],
      calls: [basename, secure_filename, safe_join, sanitize_filename, ()],
    }
  - {
      clears: [sql],
      library: ["psycopg*", "mysql*", pymysql, pg, pg-format, pg-escape, sqlstring, sequelize],
      named: "(?:^|[._])(?:conn|connection|pool|client|db)$",
      calls:
        [
          Identifier,
          Literal,
          escape,
          escapeId,
          escape_string,
          escapeIdentifier,
          escapeLiteral,
          quote_ident,
          ident,
          literal,
        ],
    }
  - {
      clears: [sql],
      library: [sqlalchemy, sqlmodel, drizzle-orm, "drizzle-orm/*", kysely],
      calls:
        [
          select,
          insert,
          update,
          delete,
          where,
          filter,
          filter_by,
          values,
          order_by,
          limit,
          bindparams,
          eq,
          and,
          or,
          like,
          ilike,
        ],
    }
  - {
      clears: [html],
      library: [html, xml, markupsafe, django, cgi, he, html-entities, "lodash*", validator],
      calls: [escape, format_html, encode],
    }
  - {
      clears: [html],
      library: [bleach, nh3, dompurify, isomorphic-dompurify, sanitize-html, xss, insane],
      calls: [clean, sanitize, filterXSS, ()],
    }
  - { clears: [html], language: script, named: ^, calls: [DOMPurify.sanitize, filterXSS, sanitizeHtml] }
  - {
      clears: [html, image],
      source: https://highlightjs.readthedocs.io/en/latest/api.html,
      library: [highlight.js, "highlight.js/*", shiki, "shiki/*", prismjs, pygments],
      named: "^(?:hljs|Prism)$|[hH]ighlighter",
      calls: [highlight, highlightAuto, codeToHtml],
    }
  - {
      clears: [html],
      source: https://flask.palletsprojects.com/en/stable/templating/,
      library: [flask, django, fastapi, starlette],
      calls: [render_template, render, render_to_string, TemplateResponse],
    }
  - { clears: [html], language: script, named: ., calls: [createTextNode] }
  # A library's function of one of these names does what it says. The program's own is judged by its code.
  - clears: [sql]
    source: The reference of each database driver
    named: ^
    calls:
      [
        quote_identifier,
        quoteIdentifier,
        quoteIdent,
        quote_ident,
        escape_identifier,
        escapeIdentifier,
        escapeId,
        quote_literal,
        quoteLiteral,
        escapeLiteral,
        escape_string,
        escape_str,
        format_query_value,
        format_soql,
        identifier_preparer.quote,
        sql.identifier,
        SqlString.escape,
        bindparams,
      ]
  - {
      clears: [shell, program],
      source: The README of each library,
      named: ^,
      calls: [shellEscape, shellescape, shellQuote, shell_quote, escapeShellArg],
    }
  - {
      clears: [html],
      source: The README of each library,
      named: ^,
      calls: [escapeHtml, escapeHTML, escape_html, sanitize_html, sanitizeHTML, striptags],
    }

  - {
      does: resolves-path,
      library: [os, pathlib, path, fs, fs/promises, posixpath],
      named: .,
      calls: [resolve, realpath, realpathSync, abspath, normpath, normalize, relative, relpath],
    }
  - { does: resolves-path, language: script, library: [path], calls: [join] }
  - { does: asks-person, library: [global], calls: [input, confirm, prompt] }
  - {
      does: asks-person,
      library:
        [
          "readline*",
          "inquirer",
          "@inquirer/*",
          "@clack/*",
          questionary,
          prompts,
          enquirer,
          rich,
          click,
          typer,
          prompt_toolkit,
          vscode,
          streamlit,
          langgraph,
          "@langchain/langgraph",
        ],
      calls:
        [
          question,
          prompt,
          confirm,
          select,
          ask,
          input,
          showWarningMessage,
          showInformationMessage,
          showQuickPick,
          button,
          interrupt,
          (),
        ],
    }
  - { does: asks-person, named: ., calls: [elicit, elicitInput] }
  - does: signs-in
    named: ^
    calls:
      [
        auth,
        authenticate,
        getAuth,
        getServerSession,
        getSession,
        auth.getUser,
        getUser,
        currentUser,
        getToken,
        jwt.verify,
        jwt.decode,
        jwtVerify,
        verifyIdToken,
        verify_id_token,
        verify_token,
        verifyToken,
        login_required,
        permission_required,
        jwt_required,
        token_required,
        auth_required,
        requires_auth,
        require_auth,
        requireAuth,
        requireUser,
        withAuth,
        ensureAuthenticated,
        isAuthenticated,
        authMiddleware,
        clerkMiddleware,
        get_current_user,
        get_current_active_user,
        current_active_user,
        basicAuth,
        bearerAuth,
        expressjwt,
        protectedProcedure,
        IsAuthenticated,
        LoginRequiredMixin,
        AuthGuard,
        UseGuards,
        OAuth2PasswordBearer,
        HTTPBearer,
        HTTPBasic,
        APIKeyHeader,
        Security,
        requires,
        compare_digest,
        timingSafeEqual,
      ]
  - {
      clears: [html, image],
      source: https://mermaid.js.org/config/usage.html#securitylevel,
      library: [mermaid],
      named: ^mermaid$,
      calls: [render],
      unless: securityLevel=loose,
    }
  - { clears: [file, fetch], language: python, library: [io], calls: [BytesIO, StringIO] }
  - {
      does: checks,
      clears: all,
      language: script,
      library: [global, net, uuid],
      calls: [isInteger, isSafeInteger, isFinite, isIP, isIPv4, isIPv6, validate],
    }
  - {
      does: checks,
      clears: all,
      source: https://github.com/validatorjs/validator.js#validators,
      library: [validator, "validator/*"],
      calls: [isAlpha, isAlphanumeric, isInt, isNumeric, isUUID, isHexadecimal, isIP, isPort, isIn, isMongoId],
    }
  - {
      does: checks,
      clears: [file],
      source: https://github.com/sindresorhus/is-path-inside,
      library: [is-path-inside],
      calls: [()],
    }
  - { does: asserts, language: script, library: [assert, assert/strict, invariant, tiny-invariant], calls: [ok, ()] }
  - does: encodes
    library: [global, base64, binascii, urllib, requests]
    calls: [btoa, encodeURIComponent, b64encode, urlsafe_b64encode, hexlify, quote_plus]
  - does: encodes
    language: script
    named: .
    calls: [toString]
    when: &encoding ^(?:base64(?:url)?|hex)$
  - does: decodes
    library: [global, base64, binascii, urllib, requests]
    calls: [atob, decodeURIComponent, decodeURI, b64decode, urlsafe_b64decode, unhexlify, unquote, unquote_plus]
  - does: decodes
    language: script
    named: ^Buffer$
    calls: [from]
    when: *encoding
  - clears: [html]
    source: https://api.jquery.com/jQuery/#jQuery-html-attributes
    language: script
    named: ^$
    calls: [$, jQuery]
    when: ^<\w+ */?>(?:</\w+>)?$
    without: html
  - clears: [sql]
    source: https://github.com/datalanche/node-pg-format
    library: [pg-format]
    calls: [format, "()"]
    when: ^(?![^]*%(?:\d+\$)?s)[^]*%(?:\d+\$)?[IL]
  - clears: [html]
    source: https://jinja.palletsprojects.com/en/stable/api/#autoescaping
    library: [jinja2]
    of: ^Environment$
    calls: [render, render_async]
    beside: \bautoescape *= *(?:True|select_autoescape)
  - does: validates
    named: .
    calls:
      [parse, parseAsync, parse_obj, parse_raw, model_validate, model_validate_json, model_validate_strings, validate]
  - does: validates
    source: https://zod.dev/basics
    named: .
    calls: [safeParse, safeParseAsync]
    under: data
  - does: validates
    source: &valibot https://valibot.dev/guides/parse-data/
    named: ^v?$
    beside: \bvalibot\b
    calls: [parse, parseAsync]
    schema: [0]
  - does: validates
    source: *valibot
    named: ^v?$
    beside: \bvalibot\b
    calls: [safeParse, safeParseAsync]
    schema: [0]
    under: output
  - clears: [code, shell, program, sql, html, fetch]
    library: [urllib, requests]
    calls: [quote]
  # An IPv6 address may end in `%` and any text, so `ip_address` is no sanitiser.
  - does: parses
    source: &ip https://docs.python.org/3/library/ipaddress.html
    clears: &notFetch [code, shell, program, sql, file, html]
    library: [ipaddress]
    calls: [IPv4Address, IPv4Network]
  - clears: *notFetch
    source: *ip
    library: [ipaddress]
    calls: [IPv4Address, IPv4Network]
  - clears: [html]
    library: [escape-html, lodash/escape, lodash.escape, lodash-es/escape]
    calls: ["()"]
  - clears: all
    source: https://github.com/un33k/python-slugify
    language: python
    library: [slugify]
    calls: [slugify]
  - clears: [html, file]
    source: https://github.com/simov/slugify
    language: script
    library: [slugify]
    calls: [slugify, "()"]
  - clears: all
    source: https://github.com/simov/slugify
    language: script
    library: [slugify]
    calls: [slugify, "()"]
    beside: '\bstrict: *true'
  - clears: [html, image]
    source: https://katex.org/docs/options
    library: [katex]
    named: ^katex$
    calls: [renderToString, render]
    unless: trust
  - clears: [sql]
    source: https://github.com/mysqljs/sqlstring
    named: ^
    calls: [SqlString.format, mysql.format]
    when: \?
  - clears: [sql]
    source: https://www.psycopg.org/docs/cursor.html
    language: python
    named: .
    calls: [mogrify]
    when: "%[s(]"
