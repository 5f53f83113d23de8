pack: 1
description: How text moves through library calls.
source: https://docs.python.org/3/library/ and https://developer.mozilla.org/docs/Web/JavaScript/Reference
versions: as of 2027-01
summaries:
  - {
      does: copies,
      library: [global, builtins],
      calls:
        [
          list,
          dict,
          tuple,
          set,
          sorted,
          reversed,
          iter,
          next,
          aiter,
          anext,
          zip,
          filter,
          vars,
          min,
          max,
          structuredClone,
          Object.assign,
          Object.freeze,
          Object.fromEntries,
          Array.from,
          Promise.all,
          Promise.resolve,
          Promise.race,
          JSON.parse,
          JSON.stringify,
          Map,
          Set,
          Response,
          Response.json,
        ],
      on: ["*"],
    }
  - {
      does: copies,
      library:
        [
          json,
          orjson,
          ujson,
          copy,
          dataclasses,
          itertools,
          typing,
          asyncio,
          tqdm,
          flask,
          fastapi,
          starlette,
          django,
          next/server,
        ],
      calls:
        [
          loads,
          dumps,
          copy,
          deepcopy,
          asdict,
          replace,
          chain,
          cast,
          gather,
          wait_for,
          create_task,
          run,
          run_until_complete,
          tqdm,
          jsonify,
          JSONResponse,
          JsonResponse,
          StreamingResponse,
          NextResponse.json,
        ],
      on: ["*"],
    }
  - {
      does: copies,
      library: [util, "lodash*", react, vue, svelte/store, pify],
      calls:
        [
          promisify,
          cloneDeep,
          merge,
          memo,
          forwardRef,
          useCallback,
          useContext,
          createContext,
          useDeferredValue,
          reactive,
          writable,
          debounce,
          throttle,
        ],
      on: [0],
    }
  - {
      does: copies,
      named: .,
      calls:
        [
          copy,
          slice,
          filter,
          find,
          findLast,
          flat,
          concat,
          sort,
          toSorted,
          reverse,
          pipe,
          bind,
          model_dump,
          model_dump_json,
          model_copy,
          dict,
          to_dict,
          json,
          result,
          popleft,
          shift,
          get_nowait,
          first,
          all,
          one,
          scalars,
          catch,
          finally,
          enter_context,
          enter_async_context,
        ],
      on: [receiver, "*"],
    }
  - { does: gets, named: ., calls: [get, pop, at, setdefault] }
  - { does: gets, language: python, library: [global], calls: [getattr], on: [0] }
  - { does: iterates, named: ., calls: [items, values, keys, entries] }
  - { does: iterates, library: [global], calls: [Object.entries, Object.values, Object.keys, enumerate], on: [0] }
  - {
      does: stores,
      named: '^(?!.*(?:classList|logger|\bres$|headers|stdout|stderr|session$|\bdb$))',
      calls:
        [
          append,
          appendleft,
          extend,
          insert,
          add,
          update,
          put,
          put_nowait,
          push,
          unshift,
          splice,
          set,
          setdefault,
          write,
          writelines,
          enqueue,
          add_message,
          setItem,
        ],
    }
  - { does: stores, language: python, library: [global], calls: [setattr], on: [0] }
  - { does: stores, library: [global], calls: [Object.assign], on: [0] }
  - { does: stores, language: python, library: [json, pickle, yaml], calls: [dump], on: [1] }
  - { does: maps, language: script, named: ., calls: [map, flatMap, forEach, filter, find, some, every, then, reduce] }
  - {
      does: invokes,
      named: ^,
      calls:
        [
          to_thread,
          submit,
          partial,
          add_task,
          start_soon,
          run_sync,
          call_soon,
          run_in_threadpool,
          sync_to_async,
          async_to_sync,
          apply_async,
          spawn,
          enqueue,
          start_new_thread,
        ],
      on: [0],
      language: python,
    }
  - { does: invokes, library: [fastapi, fastmcp], calls: [Depends], on: [0] }
  - { does: maps, language: python, library: [global], calls: [map], on: [1] }
  - {
      does: maps,
      language: python,
      named: "(?:[pP]ool|[eE]xecutor|^exe?|^p)(?:\\(\\))?$",
      calls: [map, imap, imap_unordered, starmap],
      on: [1],
    }
  - { does: invokes, language: python, named: ., calls: [apply, add_job, call_soon_threadsafe], on: [0] }
  - { does: invokes, language: python, named: ^, calls: [run_in_executor, Timer, call_later, func_timeout], on: [1] }
  - { does: invokes, library: [threading, multiprocessing], calls: [Thread, Process], on: [target] }
  - { does: invokes, named: ., calls: [delay, apply_async, remote, call, apply, invoke, ainvoke] }
  - {
      does: runs,
      language: script,
      library: [global, react, vue, zustand, "zustand/*", pinia, ai],
      calls:
        [
          Promise,
          ReadableStream,
          useMemo,
          computed,
          asyncComputed,
          computedAsync,
          create,
          persist,
          devtools,
          immer,
          defineStore,
          createUIMessageStream,
          createDataStreamResponse,
          createDataStream,
          lazy,
        ],
    }
  - does: state
    library: [react, react-dom, preact/hooks, solid-js, jotai]
    calls: [useState, useReducer, useActionState, useFormState, createSignal, useAtom]
  - {
      does: imports,
      language: python,
      library: [importlib, global, pydoc],
      calls: [import_module, __import__, locate, globals],
    }
  - {
      does: looks-up,
      named: '^(?!re$|regex$|.*(?:[pP]attern|_RE$|REGEX|compile\(\)))',
      calls:
        [
          search,
          query,
          create,
          generate,
          embed,
          embed_query,
          embed_documents,
          embedQuery,
          request,
          retrieve,
          download,
          upload,
          lookup,
          transcribe,
          send,
          fetch,
          call_tool,
          callTool,
          run_tool,
        ],
    }
  - {
      does: saves,
      source: https://www.prisma.io/docs/orm/reference/prisma-client-reference,
      named: '(?:prisma|db|tx)\.\w+$',
      calls: [create, createMany, update, updateMany, upsert],
      on: [0.data, 0.create, 0.update],
    }
  - {
      does: loads,
      source: https://www.prisma.io/docs/orm/reference/prisma-client-reference,
      named: '(?:prisma|db|tx|query)\.\w+$',
      calls: [findMany, findFirst, findUnique, findFirstOrThrow, findUniqueOrThrow],
    }
  - {
      does: saves,
      source: https://orm.drizzle.team/docs/insert,
      named: '(?:insert|update|insertInto)\(\)$',
      calls: [values, set],
    }
  - { does: loads, source: https://orm.drizzle.team/docs/select, named: 'select\(\)$', calls: [from] }
  - {
      does: saves,
      source: https://supabase.com/docs/reference/javascript/insert,
      named: '(?:from_?|table)\(\)$',
      calls: [insert, update, upsert],
    }
  - {
      does: loads,
      source: https://supabase.com/docs/reference/javascript/select,
      named: '(?:from_?|table)\(\)$',
      calls: [select],
    }
  - {
      does: saves,
      source: https://www.mongodb.com/docs/drivers/,
      named: .,
      calls: [insert_one, insert_many, insertOne, insertMany],
    }
  - {
      does: loads,
      source: https://www.mongodb.com/docs/drivers/,
      library: [pymongo, motor, mongodb, mongoose],
      named: 'collection|db\.\w+$',
      calls: [find, find_one, findOne],
    }
  - {
      does: saves,
      source: https://redis.io/docs/latest/commands/,
      library: &redis [redis, ioredis, "@upstash/redis", "@vercel/kv"],
      named: '(?:redis|\bkv)$',
      calls: [set, rpush, lpush],
      on: [1],
    }
  - {
      does: saves,
      source: https://redis.io/docs/latest/commands/,
      library: *redis,
      named: '(?:redis|\bkv)$',
      calls: [setex, hset],
      on: [2],
    }
  - {
      does: loads,
      source: https://redis.io/docs/latest/commands/,
      library: *redis,
      named: '(?:redis|\bkv)$',
      calls: [get, hget, lpop, rpop, blpop, brpop, lrange, lindex, hgetall],
    }

  - does: renders
    source: https://marked.js.org/ and the README of each other library
    library:
      [marked, markdown-it, showdown, snarkdown, remarkable, commonmark, markdown, markdown2, mistune, markdown_it]
    named: "^(?:marked|md|mdi|markdown|converter)$"
    calls: [marked, parse, parseInline, render, makeHtml, markdown, convert, html, ()]
  - { does: renders, source: https://marked.js.org/, language: script, library: [global], calls: [marked] }
  - { does: looks-up, named: ., calls: [list] }
  - does: copies
    library: [re, regex, jmespath, "jsonpath*", pydash, "lodash*", bs4, cheerio]
    calls: [search, query, get, BeautifulSoup, load]
    on: ["*"]
  - { does: copies, library: [global], calls: [Reflect.get, Object.create], on: [0] }
  - { does: stores, language: python, named: ., calls: [set_result] }
  - { does: maps, source: https://pandas.pydata.org/docs/, library: [pandas], calls: [apply, map, applymap] }
  - {
      does: renders,
      source: https://mermaid.js.org/config/usage.html,
      library: [mermaid],
      named: ^mermaid$,
      calls: [render],
      on: [1],
    }
  - does: chains
    source: https://reference.langchain.com/python/langchain_core/
    library: ["langchain*", "@langchain/*"]
    calls: [pipe, assign, RunnableSequence, RunnableSequence.from]
  - does: shares
    source: https://docs.langchain.com/oss/python/langgraph/graph-api
    library: [langgraph, "@langchain/langgraph"]
    calls: [StateGraph, MessageGraph, Graph]
  - does: wires
    source: https://www.gradio.app/guides/blocks-and-event-listeners
    library: [gradio]
    calls: [click, submit, change, then, success, load, Interface]
  - does: queries
    source: https://tanstack.com/query/latest
    library: ["@tanstack/*-query", react-query, swr]
    calls: [useQuery, useSuspenseQuery, useMutation, useSWR, ()]
    on: [1]
  - does: runs
    named: ^
    calls:
      ["*Retry", "retry*", backOff, startActiveSpan, step.run, withProgress, runExclusive, $transaction, unstable_cache]
  - does: runs
    library: [p-retry, p-limit, p-queue, async-retry, tenacity]
    calls: [(), add]
  - does: invokes
    source: https://python.temporal.io/temporalio.workflow.html
    named: ^workflow$
    calls: [execute_activity, start_activity]
    on: [0]
  - does: iterates
    library: [inspect]
    calls: [getmembers]
    on: [0]
  - does: maps
    language: script
    named: '\b(?:ajax|get|post|getJSON|pipe)\(\)$'
    calls: [done, subscribe]
  - does: saves
    source: https://mongoosejs.com/docs/api/model.html
    library: [mongoose]
    calls: [create]
  - does: saves
    source: https://mongoosejs.com/docs/api/model.html
    library: [mongoose]
    calls: [findByIdAndUpdate, findOneAndUpdate, updateOne]
    on: [1, "1.$set"]
  - does: loads
    source: https://mongoosejs.com/docs/api/model.html
    library: [mongoose]
    calls: [findById]
  - does: holds
    source: https://docs.streamlit.io/develop/api-reference/caching-and-state/st.session_state
    library: [streamlit, chainlit]
    calls: [session_state, user_session]
  - does: holds
    source: https://starlette.dev/applications/#storing-state-on-the-app-instance
    library: [fastapi, starlette, express]
    calls: [state, locals]
  - does: holds
    source: https://flask.palletsprojects.com/en/stable/appcontext/
    library: [flask, quart]
    calls: [g, session, config]
  - does: injects
    source: https://github.com/modelcontextprotocol/python-sdk#server
    library: [mcp, fastmcp]
    calls: [FastMCP, Server, MCPServer]
    on: [lifespan]
  - does: injects
    source: https://pydantic.dev/docs/ai/ and https://openai.github.io/openai-agents-python/context/
    library: [pydantic_ai, agents, "langchain*", langgraph]
    calls: [Agent, create_agent, run, run_sync, run_stream, run_streamed, iter, invoke, ainvoke, stream, astream]
    on: [deps, deps_type, context, context_schema, 1.configurable, config.configurable]
  - { does: provides, library: [react, jotai, svelte/store], calls: [createContext, atom, writable] }
  - { does: copies, library: [jotai], calls: [useAtomValue, useSetAtom], on: [0] }
  - { does: copies, library: [genkit], calls: [defineFlow], on: [1] }
  - { does: runs, language: python, named: "^(?:dataclasses|pydantic|)$", calls: [field, Field, PrivateAttr] }
  - { does: invokes, language: python, named: ., calls: [send, s, si] }
  - { does: runs, library: [next/dynamic], calls: [dynamic, ()] }
  - { does: runs, language: script, named: '^\$derived$', calls: [by] }
  - { does: copies, library: [streamlit], calls: [text_area, text_input], on: [value, 1] }
  - does: copies
    source: https://docs.python.org/3/library/difflib.html
    library: [difflib]
    calls: [get_close_matches]
    on: [1, possibilities]
  - does: copies
    source: https://python-dependency-injector.ets-labs.org/providers/
    library: [dependency_injector]
    calls: [Singleton, Factory, ThreadSafeSingleton]
    on: [0]
  - does: holds
    source: https://fastify.dev/docs/latest/Reference/Decorators/
    library: [fastify]
    calls: ["()"]
  - does: invokes
    source: https://trigger.dev/docs/triggering
    language: script
    named: .
    calls: [trigger, triggerAndWait]
  - does: copies
    source: https://trigger.dev/docs/tasks/overview
    library: ["@trigger.dev/*"]
    calls: [task, schemaTask]
    on: [0.run]
  - does: invokes
    source: https://developer.chrome.com/docs/extensions/reference/api/scripting
    named: scripting$
    calls: [executeScript]
    on: [0.func]
  - does: copies
    source: https://nodejs.org/api/path.html#pathparsepath
    library: [path]
    calls: [parse]
    on: [0]
  - does: copies
    source: https://docs.sqlalchemy.org/en/20/core/sqlelement.html
    library: [sqlalchemy, sqlmodel]
    calls: [text]
    on: [0]
  - does: provides
    source: https://docs.python.org/3/library/queue.html
    language: python
    library: [queue, asyncio, multiprocessing]
    calls: [Queue, SimpleQueue]
