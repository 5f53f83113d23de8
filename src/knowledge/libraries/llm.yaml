pack: 1
description: Calls that give an LLM's reply, and the ways in which functions are offered to one as tools.
versions: as of 2027-01
sources:
  - kind: llm
    envelope: true
    source: https://github.com/openai/openai-python/blob/main/api.md
    library:
      [
        openai,
        openai/*,
        groq,
        groq-sdk,
        together,
        together-ai,
        cerebras,
        "@cerebras/*",
        zhipuai,
        fireworks,
        portkey_ai,
        portkey-ai,
        g4f,
        instructor,
        aisuite,
        volcenginesdkarkruntime,
        "@openrouter/sdk",
      ]
    named: .
    calls:
      [
        completions.create,
        completions.parse,
        completions.stream,
        completions.runTools,
        completions.create_with_completion,
        responses.create,
        responses.parse,
        responses.stream,
        ChatCompletion.create,
        ChatCompletion.acreate,
        Completion.create,
        Completion.acreate,
        createChatCompletion,
        createCompletion,
        getChatCompletions,
        threads.messages.list,
        runs.create_and_poll,
        runs.createAndPoll,
        runs.stream,
        runs.retrieve,
        chat.send,
      ]
  - kind: llm
    envelope: true
    source: https://github.com/anthropics/anthropic-sdk-python/blob/main/api.md
    library: [anthropic, "@anthropic-ai/sdk*", "@anthropic-ai/bedrock-sdk", "@anthropic-ai/vertex-sdk", instructor]
    named: ^(?!.*(?:twilio|sms|mail|thread|channel|slack|db|prisma))
    calls: [messages.create, messages.stream, messages.parse, messages.tool_runner, messages.toolRunner]
  - kind: llm
    source: https://github.com/googleapis/python-genai
    library: [google, vertexai, "@google/genai", "@google/generative-ai", "@google-cloud/vertexai", firebase/ai]
    named: .
    calls: [generate_content, generate_content_async, generate_content_stream, generateContent, generateContentStream]
  - kind: llm
    source: https://github.com/googleapis/python-genai
    library: [google, vertexai, "@google/genai", "@google/generative-ai", "@google-cloud/vertexai"]
    of: Generative|^Client$|GenAI|VertexAI|Chat|TextGeneration
    calls: [send_message, send_message_async, send_message_stream, sendMessage, sendMessageStream, predict]
  - kind: llm
    envelope: true
    source: https://docs.litellm.ai/docs/completion/input
    library: [litellm, any_llm]
    calls:
      [
        completion,
        acompletion,
        text_completion,
        atext_completion,
        completion_with_retries,
        batch_completion,
        responses,
        aresponses,
      ]
  - kind: llm
    source: https://github.com/ollama/ollama-python
    library: [ollama, ollama/*, cohere, cohere-ai, gpt4all, llm]
    calls: [chat, generate, chat_stream, chatStream, prompt]
  - kind: llm
    source: https://boto3.amazonaws.com/v1/documentation/api/latest/reference/services/bedrock-runtime.html
    library: [boto3, aioboto3]
    named: .
    calls:
      [invoke_model, invoke_model_with_response_stream, converse, converse_stream, invoke_agent, retrieve_and_generate]
  - kind: llm
    source: https://docs.aws.amazon.com/AWSJavaScriptSDK/v3/latest/client/bedrock-runtime/
    library: ["@aws-sdk/client-bedrock*"]
    calls: [send]
  - kind: llm
    source: https://github.com/mistralai/client-python
    library: [mistralai, "@mistralai/*"]
    calls: [chat, chat_stream, complete, complete_async, stream, stream_async, parse]
  - kind: llm
    source: https://learn.microsoft.com/python/api/overview/azure/ai-inference-readme
    library: [azure]
    of: ChatCompletions
    calls: [complete]
  - kind: llm
    source: https://huggingface.co/docs/huggingface_hub/guides/inference
    library: [huggingface_hub, "@huggingface/inference", llama_cpp]
    named: .
    calls:
      [
        text_generation,
        textGeneration,
        textGenerationStream,
        chatCompletionStream,
        create_chat_completion,
        create_completion,
      ]
  - {
      kind: llm,
      source: https://huggingface.co/docs/huggingface_hub/guides/inference,
      library: [huggingface_hub, "@huggingface/inference"],
      calls: [chat_completion, chatCompletion],
    }
  - {
      kind: llm,
      source: https://huggingface.co/docs/transformers/main_classes/text_generation,
      library: [transformers, vllm, mlx_lm],
      of: CausalLM|Seq2Seq|^LLM$|^$,
      named: "(?:^|[._])model$",
      calls: [generate, chat],
    }
  - { kind: llm, source: https://llama-cpp-python.readthedocs.io/, library: [llama_cpp], of: ^Llama$, calls: [()] }
  - {
      kind: llm,
      source: https://github.com/dashscope/dashscope-sdk-python,
      library: [dashscope],
      calls: [Generation.call, MultiModalConversation.call],
    }
  - { kind: llm, source: https://github.com/transitive-bullshit/agentic, library: [chatgpt], calls: [sendMessage] }
  - { kind: llm, source: https://github.com/replicate/replicate-python, library: [replicate], calls: [stream] }
  - {
      kind: llm,
      source: https://developers.cloudflare.com/workers-ai/configuration/bindings/,
      language: script,
      named: .,
      calls: [AI.run],
    }
  - {
      kind: llm,
      source: https://code.visualstudio.com/api/extension-guides/ai/language-model,
      library: [vscode],
      named: "[mM]odel",
      calls: [sendRequest],
    }
  - {
      kind: llm,
      source: https://modelcontextprotocol.io/specification/2025-11-25/client/sampling,
      library: [mcp, fastmcp, "@modelcontextprotocol/*"],
      named: '^(?:ctx|context)\b',
      calls: [create_message, createMessage, sample],
    }
  - kind: llm
    source: https://ai-sdk.dev/docs/reference/ai-sdk-core
    library: [ai, ai/*, "@ai-sdk/*", genkit, "@genkit-ai/*"]
    calls:
      [
        generateText,
        streamText,
        generateObject,
        streamObject,
        streamUI,
        experimental_generateText,
        experimental_streamText,
        experimental_generateObject,
        generate,
        generateStream,
        stream,
      ]
  - kind: llm
    source: https://reference.langchain.com/python/langchain_core/
    library: ["langchain*", "@langchain/*", langgraph]
    of: '^Chat(?!Prompt|Message|Result|Generation)|Chat(?:Model|OpenAI)$|LLM$|^(?:Azure)?OpenAI$|^(?:Ollama|Anthropic|Bedrock|Cohere|VertexAI|LlamaCpp|GPT4All|HuggingFace(?:Hub|Endpoint|Pipeline))$|LanguageModel$|Chain$|QA$|AgentExecutor|^(?:init_?[cC]hat_?[mM]odel|initialize_?[aA]gent\w*|create_?\w*(?:[aA]gent|[cC]hain)|load_\w+_chain|load\w+Chain)$'
    named: '(?:^|[._])(?:llm|chain|agent|agent_executor|runnable|chat_?model)(?:_\w+)?(?:\(\))?$|[a-z](?:LLM|Llm|Chain|Agent|AgentExecutor)(?:\(\))?$|(?:with_structured_output|withStructuredOutput|bind_?[tT]ools)\(\)$'
    calls:
      [
        invoke,
        ainvoke,
        stream,
        astream,
        astream_events,
        streamEvents,
        batch,
        abatch,
        predict,
        apredict,
        predict_messages,
        predictMessages,
        predict_and_parse,
        generate,
        agenerate,
        generate_prompt,
        run,
        arun,
        call,
        acall,
        (),
      ]
  - {
      kind: llm,
      source: https://reference.langchain.com/python/langchain_core/,
      library: ["langchain*", "@langchain/*"],
      of: LanguageModel$,
      named: "(?:^|[._])model$|[a-z]Model$",
      calls: [invoke, ainvoke, astream],
    }
  - kind: llm
    source: https://developers.llamaindex.ai/python/framework/module_guides/models/llms/
    library: [llama_index, llamaindex, "@llamaindex/*"]
    named: "(?:^|[._])llm$|[a-z]LLM$|(?:query|chat)_?[eE]ngine"
    calls:
      [
        complete,
        acomplete,
        stream_complete,
        astream_complete,
        chat,
        achat,
        stream_chat,
        astream_chat,
        predict,
        apredict,
        structured_predict,
        query,
        aquery,
      ]
  - {
      kind: llm,
      source: https://dspy.ai/api/modules/Predict/,
      library: [dspy],
      of: "^(?:Predict|TypedPredictor|ChainOfThought|ReAct|LM)$",
      calls: [(), forward, acall],
    }
  - kind: llm
    source: https://github.com/microsoft/semantic-kernel/tree/main/python
    library: [semantic_kernel]
    calls:
      [
        invoke,
        invoke_prompt,
        invoke_stream,
        get_chat_message_content,
        get_chat_message_contents,
        get_streaming_chat_message_contents,
        get_response,
      ]
  - {
      kind: llm,
      source: https://docs.haystack.deepset.ai/docs/generators,
      library: [haystack, haystack_integrations],
      of: Generator$|Agent$,
      calls: [run, run_async],
    }
  - {
      kind: llm,
      source: https://openai.github.io/openai-agents-python/running_agents/,
      library: [agents, "@openai/agents*"],
      calls: [run, run_sync, run_streamed],
    }
  - {
      kind: llm,
      source: https://pydantic.dev/docs/ai/,
      library: [pydantic_ai],
      of: Agent$,
      calls: [run, run_sync, run_stream, iter],
    }
  - {
      kind: llm,
      source: https://docs.crewai.com/en/concepts/crews,
      library: [crewai],
      of: "^(?:Crew|Agent|LLM)$",
      calls: [kickoff, kickoff_async, call],
    }
  - {
      kind: llm,
      source: https://mastra.ai/reference/agents/agent,
      library: ["@mastra/*"],
      of: Agent$|Mastra,
      calls: [generate, stream],
    }
  - {
      kind: llm,
      source: https://code.claude.com/docs/en/agent-sdk/overview,
      library: [claude_agent_sdk, claude_code_sdk, "@anthropic-ai/claude-agent-sdk", "@anthropic-ai/claude-code"],
      calls: [query, receive_response],
      envelope: true,
    }
  - kind: llm
    source: https://github.com/microsoft/agent-framework
    library:
      [
        agent_framework,
        agno,
        phi,
        smolagents,
        strands,
        "@strands-agents/sdk",
        autogen,
        autogen_agentchat,
        autogen_ext,
        swarm,
        "@google/adk",
      ]
    of: Agent$|Team$|Swarm$|Runner$|Client$|Model$
    calls:
      [
        run,
        arun,
        run_stream,
        run_async,
        runAsync,
        invoke,
        generate_reply,
        initiate_chat,
        on_messages,
        get_response,
        create,
        (),
      ]

  - kind: llm
    source: The README of each library
    library:
      [
        llmx,
        guidance,
        outlines,
        mirascope,
        simpleaichat,
        qianfan,
        erniebot,
        ibm_watsonx_ai,
        xai_sdk,
        lmstudio,
        "@lmstudio/sdk",
        node-llama-cpp,
        "@mlc-ai/web-llm",
        multi-llm-ts,
        "@ax-llm/ax",
        revChatGPT,
        hugchat,
        EdgeGPT,
        ai21,
        writerai,
        llama_stack_client,
        ctransformers,
        "@mariozechner/pi-ai",
        "@tanstack/ai",
        "@effect/ai",
      ]
    calls:
      [
        generate,
        agenerate,
        generate_text,
        generateText,
        chat,
        complete,
        completeSimple,
        prompt,
        ask,
        respond,
        sample,
        stream,
        streamSimple,
        forward,
        do,
      ]
  - kind: agent
    source: The README of each library
    library:
      [
        browser_use,
        interpreter,
        "@browserbasehq/stagehand",
        stagehand,
        camel,
        metagpt,
        langroid,
        letta,
        letta_client,
        atomic_agents,
        beeai_framework,
        beeai-framework,
        griptape,
        agentscope,
        qwen_agent,
        swarms,
        marvin,
        controlflow,
        lavague,
        openhands,
        "@voltagent/core",
        "@inngest/agent-kit",
        "@elizaos/core",
        kaibanjs,
        mcp_use,
        mcp-use,
        mcp_agent,
        upsonic,
        praisonaiagents,
        "@openai/codex-sdk",
        "@github/copilot-sdk",
      ]
    calls:
      [
        Agent,
        ChatAgent,
        CodeAgent,
        MCPAgent,
        ReActAgent,
        Assistant,
        OpenInterpreter,
        interpreter.chat,
        Stagehand,
        AgentRuntime,
        createAgent,
        Codex,
        CopilotClient,
        BaseAgent,
        AtomicAgent,
        WebAgent,
      ]

  - kind: tool
    gives: handler
    source: https://github.com/modelcontextprotocol/python-sdk
    named: ^
    calls:
      [
        tool,
        call_tool,
        read_resource,
        add_tool,
        addTool,
        registerTool,
        register_tool,
        defineTool,
        createTool,
        function_tool,
        tool_plain,
        kernel_function,
        sk_function,
        ai_function,
        ai_callable,
        register_function,
        register_for_llm,
        register_for_execution,
        dynamicTool,
        beta_tool,
        beta_async_tool,
        registry.action,
        controller.action,
        tools.action,
        from_function,
        StructuredTool,
        DynamicStructuredTool,
        DynamicTool,
        FunctionTool,
        FunctionTool.from_defaults,
        Tool,
        McpTool,
        Tool.define,
        define_tool,
        make_tool,
        mcp_tool,
      ]
  - {
      kind: tool,
      gives: handler,
      source: https://github.com/modelcontextprotocol/typescript-sdk,
      named: .,
      calls: [setRequestHandler],
      when: CallTool|tools/call|ReadResource,
    }
  - kind: tool
    source: https://docs.langchain.com/oss/python/langchain/tools
    extends: (?:Tool\d?|ToolBase|ToolHandler|ToolInvocation)$
    methods:
      [
        _run,
        _arun,
        _call,
        _execute,
        _invoke,
        async_call,
        execute,
        aexecute,
        forward,
        run,
        arun,
        run_async,
        call,
        invoke,
        apply,
        handle,
        run_tool,
        __call__,
      ]
  - {
      kind: tool,
      source: https://langroid.github.io/langroid/quick-start/chat-agent-tool/,
      extends: ^ToolMessage$,
      instances: true,
    }
  - {
      kind: tool,
      source: https://docs.agno.com/tools/toolkits,
      extends: "(?:Toolkit|ToolSpec|ToolProvider)$",
      methods: ["*"],
    }
  - kind: llm
    source: https://reference.langchain.com/python/langchain_core/
    extends: OutputParser$
    methods: [parse, aparse, parse_result, parseResult]
  - kind: llm
    source: https://reference.langchain.com/python/langchain_core/
    extends: CallbackHandler$
    methods: [on_llm_new_token, on_llm_end, on_agent_action, on_agent_finish, handleLLMNewToken, handleLLMEnd]
  - kind: llm
    source: https://github.com/openai/openai-python/blob/main/helpers.md
    extends: AssistantEventHandler$
    methods: [on_text_delta, on_text_done, on_tool_call_done, on_message_done, on_event]
  - kind: llm
    gives: handler
    source: https://pydantic.dev/docs/ai/
    named: .
    calls: [output_validator, result_validator]
  - kind: llm
    gives: handler
    source: https://docs.crewai.com/en/concepts/tasks
    library: [crewai]
    calls: [Task]
  - kind: llm
    gives: decorated
    source: https://github.com/jackmpcollins/magentic
    library: [magentic, mirascope, ell, marvin]
    calls: [prompt, chatprompt, prompt_chain, call, simple, complex, fn]
  - kind: llm
    source: https://huggingface.co/docs/transformers/main_classes/pipelines
    library: [transformers, "@huggingface/transformers", "@xenova/transformers"]
    of: ^pipeline$
    beside: text(?:2text)?-generation
    calls: [()]
  - kind: llm
    source: https://developer.chrome.com/docs/ai/prompt-api
    language: script
    named: ^LanguageModel$
    calls: [create]
  - kind: llm
    source: https://docs.puter.com/AI/chat/
    named: .
    calls: [ai.chat]
  - kind: llm
    source: https://github.com/elizaOS/eliza
    library: ["@elizaos/core"]
    named: runtime$
    calls: [useModel, generateText, generateObject, generateObjectDeprecated, generateMessageResponse]
  - kind: llm
    source: https://docs.snowflake.com/en/user-guide/snowflake-cortex/aisql
    library: [snowflake]
    calls: [Complete, complete]
  - kind: llm
    source: https://github.com/openai/openai-python#realtime-api
    named: .
    calls: [realtime.connect, live.connect]
  - kind: llm
    source: https://github.com/vanna-ai/vanna
    library: [vanna]
    named: ^vn$
    calls: [ask, generate_sql, generate_plotly_code, submit_prompt]
  - kind: llm
    source: https://github.com/sinaptik-ai/pandas-ai
    library: [pandasai]
    calls: [chat, run, follow_up]
  - kind: llm
    source: https://developers.llamaindex.ai/python/examples/query_engine/pandas_query_engine
    library: [llama_index]
    of: QueryEngine$
    calls: [query, aquery]
  - kind: tool
    gives: handler
    source: https://docs.livekit.io/agents/build/tools/
    library: [livekit, "@livekit/agents", pipecat]
    calls: [function_tool, ai_callable, tool, register_function, register_direct_function]
  - kind: tool
    gives: handler
    source: https://docs.copilotkit.ai/reference/hooks/useCopilotAction
    library: ["@copilotkit/*"]
    calls: [useCopilotAction, useFrontendTool]
  - kind: llm
    source: https://docs.python.org/3/library/http.client.html
    library: [http]
    beside: /chat/completions|/v1/messages|:generateContent
    calls: [getresponse]
  - kind: tool
    gives: handler
    source: https://modelcontextprotocol.io/specification/2025-11-25/server/resources
    library: [mcp, fastmcp, "@modelcontextprotocol/*"]
    calls: [resource, registerResource]
  - kind: llm
    source: https://docs.openinterpreter.com/settings/all-settings
    library: [interpreter]
    beside: auto_run *= *True
    calls: [chat]
  - kind: llm
    source: https://huggingface.co/docs/transformers/internal/generation_utils#streamers
    library: [transformers]
    calls: [TextIteratorStreamer, AsyncTextIteratorStreamer]
  - kind: llm
    source: https://boto3.amazonaws.com/v1/documentation/api/latest/reference/services/sagemaker-runtime.html
    named: .
    beside: 'generated_text|"messages"'
    calls: [invoke_endpoint, invoke_endpoint_with_response_stream]
  - {
      kind: llm,
      source: https://developers.openai.com/api/docs/guides/background,
      envelope: true,
      library: [openai],
      calls: [responses.retrieve],
    }
  - {
      kind: llm,
      source: https://ai.google.dev/gemini-api/docs/interactions,
      library: [google, "@google/genai"],
      calls: [interactions.create],
    }
  - { kind: llm, source: https://openrouter.ai/docs, library: ["@openrouter/sdk"], calls: [callModel] }
  - {
      kind: llm,
      source: https://developers.openai.com/codex/sdk,
      library: ["@openai/codex-sdk"],
      calls: [run, runStreamed],
    }
  - { kind: llm, source: https://docs.ag2.ai/, library: [autogen], calls: [last_message] }
  - { kind: llm, source: https://docs.llamaindex.ai/, library: [llama_index], of: Program$, calls: [(), acall] }
  - {
      kind: llm,
      source: https://docs.haystack.deepset.ai/docs/pipelines,
      library: [haystack],
      of: Pipeline$,
      beside: 'Generator\(',
      calls: [run, run_async],
    }
  - { kind: llm, source: https://docs.deepwisdom.ai/, library: [metagpt], calls: [_aask, aask] }
  - { kind: tool, source: https://docs.browser-use.com/, gives: handler, library: [browser_use], calls: [action] }
  - {
      kind: tool,
      source: https://github.com/modelcontextprotocol/ext-apps,
      gives: handler,
      named: ^,
      calls: [registerAppTool, FunctionTool.from],
    }
  - kind: llm
    source: https://docs.langchain.com/oss/python/langgraph/persistence
    library: [langgraph]
    of: _agent$
    calls: [get_state, aget_state]
  - kind: llm
    source: https://genkit.dev/docs/dotprompt/
    library: [genkit]
    of: ^genkit$
    beside: \b(?:definePrompt|ai\.prompt)\(
    calls: ["()"]
  - kind: llm
    source: https://docs.crewai.com/concepts/tasks#task-output
    library: [crewai]
    of: ^Task$
    calls: [execute, execute_sync, execute_async]
  - kind: tool
    gives: handler
    language: python
    library: [mcp]
    calls: [Server]
    beside: \bon_(?:call_tool|read_resource)\b
    source: https://py.sdk.modelcontextprotocol.io/migration/
  - kind: llm
    library: [instructor]
    calls: [create, create_partial, create_iterable, create_with_completion]
    source: https://github.com/567-labs/instructor
  - kind: llm
    library: [google]
    of: Runner$
    calls: [run, run_async, run_live, run_debug]
    source: https://github.com/google/adk-python
  - kind: llm
    library: [autogen_agentchat]
    of: GroupChat$|^GraphFlow$|Agent$
    calls: [run, run_stream, on_messages_stream]
    source: https://github.com/microsoft/autogen
  - kind: llm
    library: [crewai]
    of: ^(?:Crew|Agent|LLM)$
    calls: [akickoff, kickoff_for_each, kickoff_for_each_async, akickoff_for_each, acall]
    source: https://docs.crewai.com/en/concepts/crews
  - kind: llm
    library: [langchain*, langgraph]
    of: ^Chat(?!Prompt|Message|Result|Generation)|^create_\w*agent$
    calls: [stream_events, astream_log, batch_as_completed, abatch_as_completed]
    source: https://reference.langchain.com/python/langchain_core/
  - kind: llm
    library: [llama_index]
    calls:
      [astructured_predict, stream_structured_predict, astream_structured_predict, predict_and_call, apredict_and_call]
    source: https://developers.llamaindex.ai/python/framework/module_guides/models/llms/
  - kind: tool
    gives: handler
    library: [llama_index]
    calls: [from_tools_or_functions]
    source: https://github.com/run-llama/llama_index
  - kind: llm
    library: [pydantic_ai]
    calls: [model_request, model_request_sync, model_request_stream, model_request_stream_sync]
    source: https://pydantic.dev/docs/ai/
  - kind: tool
    gives: handler
    library: [pydantic_ai]
    calls: [add_function]
    source: https://pydantic.dev/docs/ai/
  - kind: llm
    library: [semantic_kernel]
    calls: [invoke_prompt_stream, get_streaming_chat_message_content]
    source: https://github.com/microsoft/semantic-kernel/tree/main/python
  - kind: llm
    library: [mistralai]
    calls:
      [
        conversations.start,
        conversations.start_async,
        conversations.start_stream,
        conversations.append,
        conversations.append_async,
        conversations.append_stream,
        conversations.run_async,
      ]
    source: https://github.com/mistralai/client-python
  - kind: llm
    library: [dspy]
    of: ^(?:RLM|ReActV2|Refine|BestOfN)$
    calls: [(), forward, acall]
    source: https://github.com/stanfordnlp/dspy
  - kind: tool
    gives: handler
    language: script
    library: [fastmcp]
    calls: [addResourceTemplate, addResourceTemplates]
    source: https://github.com/punkpeye/fastmcp
  - kind: tool
    gives: handler
    named: .
    calls: [registerToolTask]
    source: https://github.com/modelcontextprotocol/typescript-sdk
