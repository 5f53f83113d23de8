pack: 1
description: The tools that frameworks and LLM providers ship, by class, function or type name.
versions: as of 2027-01
builtInTools:
  - id: claude-code
    source: https://github.com/anthropics/claude-agent-sdk-python
    tools:
      private: [Read, Glob, Grep, LS, NotebookRead, LSP]
      write files: [Edit, MultiEdit, Write, NotebookEdit]
      untrusted private exec files: [Bash, PowerShell, Monitor, Workflow]
      untrusted send: [WebFetch]
      untrusted: [WebSearch]
      untrusted private: [ListMcpResourcesTool]
      untrusted private send?: [ReadMcpResourceTool]
      none:
        [
          TodoWrite,
          AskUserQuestion,
          EnterPlanMode,
          ExitPlanMode,
          Skill,
          Task,
          Agent,
          BashOutput,
          KillShell,
          ToolSearch,
          TaskCreate,
          TaskUpdate,
          TaskList,
          TaskGet,
          TaskStop,
          TaskOutput,
          ListAgents,
          ReportFindings,
          ScheduleWakeup,
          CronCreate,
          CronList,
          CronDelete,
          EnterWorktree,
        ]
  # `spend` tools run on the provider's machines, with no way out by default.
  - id: openai
    source: https://github.com/openai/openai-agents-python
    tools:
      untrusted: [WebSearchTool, web_search_preview]
      private: [FileSearchTool]
      spend: [CodeInterpreterTool, ImageGenerationTool]
      none: [ToolSearchTool]
      untrusted private exec files: [ShellTool, LocalShellTool, ComputerTool, computer_use_preview]
      write delete files: [ApplyPatchTool]
  - id: anthropic
    source: https://github.com/anthropics/anthropic-sdk-python
    tools:
      untrusted: [web_search]
      untrusted send: [web_fetch]
      spend: [code_execution]
      untrusted private exec files: [bash, computer]
      private write files: [text_editor, str_replace_editor, str_replace_based_edit_tool]
      private write: [memory]
  - id: vercel-ai
    source: https://github.com/vercel/ai
    tools:
      untrusted: [googleSearch, enterpriseWebSearch, xSearch]
      untrusted send: [urlContext]
      private: [vertexRagStore]
  - id: pydantic-ai
    source: https://github.com/pydantic/pydantic-ai
    tools:
      untrusted: [WebSearchTool, duckduckgo_search_tool, tavily_search_tool, exa_search_tool]
      untrusted send: [WebFetchTool, UrlContextTool]
      spend: [CodeExecutionTool, ImageGenerationTool]
      private write: [MemoryTool]
  - id: langchain
    source: https://github.com/langchain-ai/langchain-community
    tools:
      untrusted:
        [
          TavilySearch,
          TavilySearchResults,
          TavilyAnswer,
          DuckDuckGoSearchRun,
          DuckDuckGoSearchResults,
          BraveSearch,
          BingSearchRun,
          BingSearchResults,
          GoogleSearchRun,
          GoogleSearchResults,
          GoogleSerperRun,
          GoogleSerperResults,
          SearxSearchRun,
          SearxSearchResults,
          WikipediaQueryRun,
          WikidataQueryRun,
          ArxivQueryRun,
          PubmedQueryRun,
          YouTubeSearchTool,
          RedditSearchRun,
          StackExchangeTool,
          YahooFinanceNewsTool,
          SemanticScholarQueryRun,
          ExtractTextTool,
          ExtractHyperlinksTool,
          GetElementsTool,
        ]
      untrusted send: [RequestsGetTool, NavigateTool]
      untrusted send write:
        [RequestsPostTool, RequestsPutTool, RequestsPatchTool, RequestsToolkit, PlayWrightBrowserToolkit, ClickTool]
      untrusted send delete: [RequestsDeleteTool]
      untrusted private exec files: [ShellTool, PythonREPLTool, PythonAstREPLTool, PythonREPL]
      private: [ReadFileTool, ListDirectoryTool, InfoSQLDatabaseTool, ListSQLDatabaseTool, VectorStoreQATool]
      write files: [WriteFileTool, CopyFileTool, MoveFileTool]
      delete: [DeleteFileTool]
      private write delete files: [FileManagementToolkit]
      private write delete: [QuerySQLDatabaseTool, SQLDatabaseToolkit]
      untrusted private:
        [GmailSearch, GmailGetMessage, GmailGetThread, SlackGetMessage, O365SearchEmails, O365SearchEvents]
      send write: [GmailSendMessage, SlackSendMessage, SlackScheduleMessage, O365SendMessage, O365SendEvent]
      write: [GmailCreateDraft, O365CreateDraftMessage]
      untrusted private send write: [GmailToolkit, SlackToolkit, O365Toolkit, GitHubToolkit, GitLabToolkit, JiraToolkit]
      none: [HumanInputRun, SleepTool, QuerySQLCheckerTool, WolframAlphaQueryRun, OpenWeatherMapQueryRun]
  - id: crewai
    source: https://github.com/crewAIInc/crewAI-tools
    tools:
      untrusted:
        [
          SerperDevTool,
          BraveSearchTool,
          EXASearchTool,
          TavilySearchTool,
          LinkupSearchTool,
          ArxivPaperTool,
          GithubSearchTool,
          SerpApiGoogleSearchTool,
          FirecrawlSearchTool,
          YoutubeVideoSearchTool,
          YoutubeChannelSearchTool,
        ]
      untrusted send:
        [
          ScrapeWebsiteTool,
          ScrapeElementFromWebsiteTool,
          WebsiteSearchTool,
          CodeDocsSearchTool,
          SeleniumScrapingTool,
          FirecrawlScrapeWebsiteTool,
          FirecrawlCrawlWebsiteTool,
          BrowserbaseLoadTool,
          SpiderTool,
          JinaScrapeWebsiteTool,
          ScrapflyScrapeWebsiteTool,
          SerperScrapeWebsiteTool,
          TavilyExtractorTool,
          HyperbrowserLoadTool,
        ]
      untrusted send write: [StagehandTool, MultiOnTool]
      private:
        [
          FileReadTool,
          DirectoryReadTool,
          DirectorySearchTool,
          CSVSearchTool,
          DOCXSearchTool,
          JSONSearchTool,
          MDXSearchTool,
          PDFSearchTool,
          TXTSearchTool,
          XMLSearchTool,
          MySQLSearchTool,
          PGSearchTool,
          RagTool,
          QdrantVectorSearchTool,
          S3ReaderTool,
        ]
      write files: [FileWriterTool]
      write: [S3WriterTool]
      private write delete: [NL2SQLTool]
      spend: [DallETool, VisionTool]
  - id: agno
    source: https://github.com/agno-agi/agno/tree/main/libs/agno/agno/tools
    tools:
      untrusted:
        [
          ArxivTools,
          BaiduSearchTools,
          BraveSearchTools,
          DuckDuckGoTools,
          FinancialDatasetsTools,
          GiphyTools,
          GoogleSearchTools,
          HackerNewsTools,
          OpenBBTools,
          PubmedTools,
          SearxngTools,
          SerpApiTools,
          TavilyTools,
          ValyuTools,
          WebSearchTools,
          WikipediaTools,
          YFinanceTools,
          YouTubeTools,
        ]
      untrusted send:
        [
          AgentQLTools,
          BrightDataTools,
          BrowserbaseTools,
          Crawl4aiTools,
          ExaTools,
          FirecrawlTools,
          JinaReaderTools,
          NewspaperTools,
          Newspaper4kTools,
          OxylabsTools,
          ScrapeGraphTools,
          SerperTools,
          SpiderTools,
          WebTools,
          WebsiteTools,
        ]
      untrusted send write: [CustomApiTools, RedditTools, XTools]
      untrusted private send: [GmailTools, SlackTools, TwilioTools]
      untrusted private write delete: [BitbucketTools, ClickUpTools, DiscordTools, GithubTools]
      untrusted private write: [ConfluenceTools, JiraTools, LinearTools, TrelloTools]
      untrusted private exec files: [AirflowTools, DockerTools, PythonTools, ShellTools]
      untrusted exec: [DaytonaTools, E2BTools]
      private: [CsvTools, KnowledgeTools]
      private write: [GoogleSheetsTools, ZepTools]
      private write delete: [DuckDbTools, GoogleBigQueryTools, Mem0Tools, PostgresTools, SQLTools, TodoistTools]
      private write files: [FileTools, LocalFileSystemTools, PandasTools]
      private write send: [CalComTools, GoogleCalendarTools, ZoomTools]
      send: [EmailTools, ResendTools, TelegramTools, WebBrowserTools, WebexTools, WhatsAppTools]
      spend:
        [
          CartesiaTools,
          DalleTools,
          DesiVocalTools,
          ElevenLabsTools,
          FalTools,
          GeminiTools,
          LumaLabTools,
          ModelsLabTools,
          NebiusTools,
          ReplicateTools,
        ]
      none: [GoogleMapTools, OpenWeatherTools, SleepTools, UserControlFlowTools]
  - id: smolagents
    source: https://huggingface.co/docs/smolagents/reference/default_tools
    tools:
      untrusted: [ApiWebSearchTool, GoogleSearchTool, WikipediaSearchTool]
      untrusted send: [VisitWebpageTool]
      exec: [PythonInterpreterTool]
      none: [FinalAnswerTool, UserInputTool]
  - id: google-adk
    source: https://google.github.io/adk-docs/tools/
    tools:
      untrusted send: [load_web_page]
      private: [load_memory, preload_memory, load_artifacts, VertexAiSearchTool]
      none: [exit_loop, get_user_choice]
  - id: strands
    source: https://github.com/strands-agents/tools
    tools:
      untrusted private exec files: [python_repl]
      untrusted send write: [http_request]
      private: [file_read]
      write files: [file_write]
      private write delete: [use_aws]
      none: [current_time]
  # The coding clients come last, under the names that their hooks give.
  - id: codex
    source: https://github.com/openai/codex
    versions: 0.177.4
    tools:
      private: [view_image]
      write delete files: [apply_patch]
      untrusted private exec files: [Bash, exec_command, write_stdin]
      none: [update_plan, tool_search, list_agent_models, request_user_input, spawn_agent, wait_agent, close_agent]
  - id: gemini-cli
    source: https://github.com/google-gemini/gemini-cli
    versions: 0.72.0
    tools:
      private: [read_file, read_many_files, list_directory, glob, grep_search, search_file_content]
      write files: [write_file, replace]
      untrusted private exec files: [run_shell_command]
      untrusted send: [web_fetch]
      untrusted: [google_web_search]
      none:
        [
          update_topic,
          write_todos,
          ask_user,
          enter_plan_mode,
          exit_plan_mode,
          invoke_agent,
          complete_task,
          activate_skill,
          list_background_processes,
          read_background_output,
        ]
  - id: opencode
    source: https://opencode.ai/docs/tools
    versions: 1.19.5
    tools:
      private: [read, glob, grep, list]
      write files: [write, edit]
      write delete files: [apply_patch, patch]
      untrusted private exec files: [bash]
      untrusted send: [webfetch]
      untrusted: [websearch]
      none: [todowrite, todoread, task, skill, question, invalid]
  - id: cursor
    source: https://cursor.com/docs/hooks
    tools:
      private: [Read, Grep, Glob, List]
      write files: [Write, Edit, StrReplace]
      write delete files: [Delete]
      untrusted private exec files: [Shell]
      untrusted send: [WebFetch]
      untrusted: [WebSearch]
      none: [Task, TodoWrite]
