pack: 1
description: The ways in which text from elsewhere enters a program.
versions: as of 2027-01
sources:
  - kind: request
    gives: handler
    source: https://fastapi.tiangolo.com/reference/apirouter/
    library:
      [
        fastapi,
        flask,
        quart,
        sanic,
        starlette,
        aiohttp,
        litestar,
        bottle,
        ninja,
        express,
        hono,
        fastify,
        koa*,
        "@koa/router",
        "@hono/*",
        elysia,
      ]
    calls:
      [
        get,
        post,
        put,
        patch,
        delete,
        all,
        ws,
        route,
        api_route,
        websocket,
        openapi,
        add_url_rule,
        add_api_route,
        add_post,
        add_get,
        Route,
      ]
  - kind: request
    gives: handler
    source: https://expressjs.com/en/guide/routing.html
    named: ^(?!.*(?:axios|http|fetch|client|cache|requests?$))
    when: ^/
    calls:
      [
        get,
        post,
        put,
        patch,
        delete,
        all,
        ws,
        route,
        api_route,
        websocket,
        add_url_rule,
        add_api_route,
        add_post,
        add_get,
        Route,
        registerApiRoute,
      ]
  - kind: request
    gives: handler
    source: https://www.django-rest-framework.org/api-guide/views/
    named: ^
    calls:
      [
        api_view,
        csrf_exempt,
        require_POST,
        require_http_methods,
        on_request,
        functions_framework.http,
        app.entrypoint,
        web_endpoint,
        fastapi_endpoint,
        whitelist,
      ]
  - kind: request
    gives: handler
    source: https://nodejs.org/api/http.html
    language: script
    named: ^
    calls: [createServer, serve, defineEventHandler, eventHandler, onRequest, onCall, httpAction]
  - {
      kind: request,
      gives: handler,
      source: https://docs.nestjs.com/controllers,
      library: ["@nestjs/*", routing-controllers, tsoa],
      calls: [Get, Post, Put, Patch, Delete, All, Sse, SubscribeMessage],
    }
  - {
      kind: request,
      gives: handler,
      source: https://trpc.io/docs/server/procedures,
      language: script,
      named: '[pP]rocedure\b|createServerFn',
      calls: [mutation, query, handler],
    }
  - {
      kind: request,
      source: https://docs.djangoproject.com/en/5.2/topics/class-based-views/,
      extends: "(?:Resource|View|ViewSet|Handler|Endpoint)$",
      methods: [get, post, put, patch, delete, create, do_GET, do_POST, do_PUT],
    }
  - {
      kind: request,
      source: https://channels.readthedocs.io/en/latest/topics/consumers.html,
      extends: "Consumer$|AIChatAgent|WebSocketHandler",
      methods: [receive, receive_json, onChatMessage, onMessage, onRequest, on_message],
    }
  - kind: chat
    gives: handler
    source: https://docs.slack.dev/tools/bolt-python/
    library:
      [
        "slack*",
        "@slack/*",
        "discord*",
        "telegra*",
        telebot,
        aiogram,
        grammy,
        node-telegram-bot-api,
        chainlit,
        gradio,
        botbuilder,
        "whatsapp*",
        socket.io,
        socketio,
        flask_socketio,
        ws,
      ]
    when: ^(?!ready|error|close|disconnect)
    calls:
      [
        event,
        message,
        command,
        "on",
        onText,
        hears,
        on_message,
        message_handler,
        MessageHandler,
        CommandHandler,
        ChatInterface,
        Interface,
        submit,
        click,
        user_message,
        listener,
      ]
  - {
      kind: chat,
      source: https://docs.streamlit.io/develop/api-reference/chat,
      library: [streamlit],
      calls: [chat_input, text_input, text_area, file_uploader],
    }
  - { kind: mailbox, gives: handler, source: https://imapflow.com/, library: ["*imap*", "mail*"], calls: ["on"] }
  - {
      kind: messages,
      gives: handler,
      source: https://probot.github.io/docs/webhooks/,
      library: [probot, "@octokit/*", octokit],
      calls: ["on"],
    }

  - kind: web
    source: The README of each library
    library:
      [
        tavily,
        "@tavily/core",
        exa_py,
        exa-js,
        duckduckgo_search,
        ddgs,
        duck-duck-scrape,
        serpapi,
        googlesearch,
        wikipedia,
        arxiv,
        linkup,
        praw,
        tweepy,
        newsapi,
        youtube_transcript_api,
        firecrawl,
        "@mendable/firecrawl-js",
        crawl4ai,
        trafilatura,
        newspaper,
        feedparser,
        rss-parser,
      ]
    calls:
      [
        search,
        search_and_contents,
        searchAndContents,
        text,
        news,
        page,
        summary,
        results,
        answer,
        getJson,
        get_dict,
        get_transcript,
        fetch,
        fetch_url,
        hot,
        top,
        extract,
        scrape,
        scrape_url,
        scrapeUrl,
        crawl,
        arun,
        parse,
        parseURL,
        Article,
      ]
  - {
      kind: web,
      source: https://www.crummy.com/software/BeautifulSoup/bs4/doc/,
      library: [bs4, cheerio],
      calls: [BeautifulSoup, load],
    }
  - {
      kind: web,
      source: https://reference.langchain.com/python/langchain-community,
      library: ["langchain*", "@langchain/*"],
      calls:
        [
          WebBaseLoader,
          CheerioWebBaseLoader,
          RecursiveUrlLoader,
          UnstructuredURLLoader,
          AsyncHtmlLoader,
          FireCrawlLoader,
          WikipediaLoader,
          ArxivLoader,
          YoutubeLoader,
        ],
    }
  - {
      kind: web,
      source: https://reference.langchain.com/python/langchain-community,
      library: ["langchain*", "@langchain/*"],
      of: Tavily|DuckDuckGo|Serp|Brave|Bing|Wikipedia|Arxiv|Exa,
      calls: [invoke, ainvoke, run, results, call],
    }
  - {
      kind: web,
      source: https://playwright.dev/docs/api/class-page,
      library: ["*playwright*", "puppeteer*"],
      calls: [content, innerText, inner_text, textContent, text_content],
    }
  - {
      kind: mailbox,
      source: https://developers.google.com/workspace/gmail/api/reference/rest,
      named: '\busers\b',
      calls: [messages.get, messages.list, threads.get, threads.list],
    }
  - {
      kind: mailbox,
      source: https://docs.python.org/3/library/imaplib.html,
      library:
        [
          imaplib,
          poplib,
          aioimaplib,
          imapclient,
          imap_tools,
          imapflow,
          imap,
          imap-simple,
          mailparser,
          postal-mime,
          email,
          mailbox,
        ],
      calls: [fetch, fetchOne, uid, retr, simpleParser, message_from_bytes, message_from_string, mbox, Maildir],
    }
  - {
      kind: messages,
      source: https://docs.github.com/en/rest/issues,
      library: [github, "@octokit/*", octokit, gitlab, jira],
      named: octokit,
      calls:
        [
          issues.get,
          issues.listComments,
          issues.listForRepo,
          pulls.get,
          pulls.listFiles,
          get_issue,
          get_issues,
          get_pull,
          get_comments,
          search_issues,
        ],
    }
  - {
      kind: messages,
      source: https://docs.slack.dev/reference/methods/conversations.history,
      library: ["slack*", "@slack/*", "discord*"],
      calls: [history, replies, conversations_history, conversations_replies, messages.fetch],
    }
  - kind: documents
    source: https://reference.langchain.com/python/langchain_core/
    named: .
    calls:
      [
        similarity_search,
        asimilarity_search,
        similarity_search_with_score,
        similaritySearch,
        similaritySearchWithScore,
        max_marginal_relevance_search,
        get_relevant_documents,
        getRelevantDocuments,
        retriever.invoke,
        retriever.ainvoke,
        as_retriever.invoke,
        asRetriever.invoke,
      ]
  - {
      kind: documents,
      source: https://docs.trychroma.com/docs/querying-collections/query-and-get,
      library:
        [chromadb, pinecone, "@pinecone-database/pinecone", qdrant_client, "@qdrant/*", lancedb, "@upstash/vector"],
      calls: [query, search, query_points],
    }

  - {
      kind: server,
      source: https://ai-sdk.dev/docs/reference/ai-sdk-ui,
      library: ["@ai-sdk/*", ai/*],
      calls: [useChat, useCompletion, useAssistant, useObject, experimental_useObject, Chat],
    }
  - {
      kind: server,
      source: https://developer.mozilla.org/docs/Web/API/WebSocket,
      language: script,
      library: [global, socket.io-client, "@microsoft/fetch-event-source", reconnecting-websocket, swr],
      calls: [WebSocket, EventSource, io, fetchEventSource, useSWR],
    }
  - kind: server
    source: https://api.jquery.com/jQuery.ajax/
    language: script
    named: ^(?:\$|jQuery)$
    calls: [ajax, get, post, getJSON]
  - kind: server
    source: https://angular.dev/guide/http/making-requests
    library: ["@angular/common/http"]
    calls: [get, post]
  - {
      kind: server,
      source: https://supabase.com/docs/reference/javascript/functions-invoke,
      named: \bfunctions$,
      calls: [invoke],
    }
  - {
      kind: server,
      source: https://firebase.google.com/docs/functions/callable,
      library: ["firebase*"],
      calls: [httpsCallable],
    }
  - {
      kind: server,
      source: https://nuxt.com/docs/api/composables/use-fetch,
      language: script,
      named: ^$,
      calls: [useFetch, useLazyFetch, useSWRMutation],
    }
  - kind: web
    library: [tavily]
    calls: [get_search_context, qna_search]
    source: https://github.com/tavily-ai/tavily-python
  - kind: web
    library: [firecrawl]
    calls: [batch_scrape]
    source: https://docs.firecrawl.dev/
  - kind: web
    library: [ollama]
    calls: [web_search, web_fetch]
    source: https://github.com/ollama/ollama-python
  - kind: documents
    library: [llama_index]
    calls: [retrieve, aretrieve]
    source: https://github.com/run-llama/llama_index
