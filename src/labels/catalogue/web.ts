import type { CatalogueEntry } from './entry.ts';
import { DOCKER_PAGES, TOOLHIVE } from './sources.ts';

/** Browsers, search, scrapers and public documentation. */
export const WEB_SERVERS: CatalogueEntry[] = [
  {
    // `--allowed-origins` is documented as no security boundary, so it changes nothing here.
    id: 'playwright',
    source: 'microsoft/playwright-mcp',
    keys: '@playwright/mcp playwright-mcp playwright/mcp mcp/playwright',
    tools: {
      'untrusted send': 'browser_navigate browser_tabs',
      untrusted: `browser_snapshot browser_find browser_take_screenshot browser_console_messages browser_network_request
        browser_network_requests browser_navigate_back browser_hover browser_wait_for`,
      'untrusted send write': `browser_click browser_type browser_fill_form browser_press_key browser_select_option
        browser_drag browser_handle_dialog browser_evaluate`,
      'untrusted private send write': 'browser_file_upload browser_drop',
      'untrusted private exec': 'browser_run_code_unsafe',
      none: 'browser_resize browser_close',
    },
  },
  {
    id: 'chrome-devtools',
    source: 'ChromeDevTools/chrome-devtools-mcp',
    keys: 'chrome-devtools-mcp',
    tools: {
      'untrusted send': 'navigate_page new_page',
      untrusted: `list_pages select_page wait_for hover take_screenshot take_snapshot get_console_message list_console_messages
        list_network_requests lighthouse_audit performance_start_trace performance_stop_trace performance_analyze_insight`,
      'untrusted private': 'get_network_request',
      'untrusted send write': 'click drag fill fill_form handle_dialog press_key type_text evaluate_script',
      'untrusted private send write': 'upload_file',
      none: 'close_page emulate resize_page',
    },
  },
  {
    id: 'hyperbrowser',
    source: DOCKER_PAGES,
    keys: 'hyperbrowser-mcp mcp/hyperbrowser',
    tools: {
      'untrusted send write': 'browser_use_agent claude_computer_use_agent openai_computer_use_agent',
      'untrusted send': 'crawl_webpages extract_structured_data scrape_webpage',
      untrusted: 'search_with_bing',
      private: 'list_profiles',
      write: 'create_profile',
      delete: 'delete_profile',
    },
  },
  {
    id: 'firecrawl',
    source: TOOLHIVE,
    keys: 'firecrawl-mcp mcp/firecrawl mcp.firecrawl.dev',
    tools: {
      'untrusted send':
        'firecrawl_scrape firecrawl_batch_scrape firecrawl_crawl firecrawl_extract firecrawl_map firecrawl_generate_llmstxt',
      untrusted: 'firecrawl_search firecrawl_deep_research firecrawl_check_batch_status firecrawl_check_crawl_status',
    },
  },
  {
    id: 'tavily',
    source: DOCKER_PAGES,
    keys: 'tavily-mcp mcp/tavily mcp.tavily.com',
    tools: { 'untrusted send': 'tavily-crawl tavily-extract tavily-map', untrusted: 'tavily-search' },
  },
  {
    id: 'exa',
    source: DOCKER_PAGES,
    keys: 'exa-mcp-server mcp/exa mcp.exa.ai',
    tools: { untrusted: 'web_search_exa' },
  },
  {
    id: 'brave-search',
    source: DOCKER_PAGES,
    keys: '@brave/brave-search-mcp-server mcp/brave-search',
    tools: { untrusted: 'brave_web_search brave_local_search' },
  },
  {
    id: 'duckduckgo',
    source: DOCKER_PAGES,
    keys: 'duckduckgo-mcp-server mcp/duckduckgo',
    tools: { untrusted: 'search', 'untrusted send': 'fetch_content' },
  },
  {
    id: 'kagi',
    source: DOCKER_PAGES,
    keys: 'kagimcp mcp/kagisearch',
    tools: { untrusted: 'kagi_search_fetch', 'untrusted send': 'kagi_summarizer' },
  },
  {
    id: 'perplexity',
    source: TOOLHIVE,
    keys: 'server-perplexity-ask @perplexity-ai/mcp-server mcp/perplexity-ask',
    tools: { untrusted: 'perplexity_ask perplexity_research perplexity_reason' },
  },
  {
    id: 'oxylabs',
    source: DOCKER_PAGES,
    keys: 'oxylabs-mcp mcp/oxylabs',
    tools: {
      untrusted: 'amazon_product_scraper amazon_search_scraper google_search_scraper',
      'untrusted send': 'universal_scraper',
    },
  },
  { id: 'agentql', source: TOOLHIVE, keys: 'agentql-mcp', tools: { 'untrusted send': 'extract-web-data' } },
  {
    id: 'context7',
    source: 'upstash/context7',
    keys: '@upstash/context7-mcp mcp.context7.com mcp/context7',
    tools: { untrusted: 'resolve-library-id query-docs get-library-docs' },
  },
  {
    id: 'ref',
    source: 'docker/mcp-registry',
    keys: 'ref-tools-mcp api.ref.tools mcp/ref',
    tools: { untrusted: 'ref_search_documentation', 'untrusted send': 'ref_read_url' },
  },
  {
    id: 'microsoft-learn',
    source: 'docker/mcp-registry',
    keys: 'learn.microsoft.com',
    tools: { untrusted: 'microsoft_docs_search microsoft_docs_fetch microsoft_code_sample_search' },
  },
  {
    id: 'astro-docs',
    source: 'docker/mcp-registry',
    keys: 'mcp.docs.astro.build',
    tools: { untrusted: 'search_astro_docs' },
  },
  {
    id: 'aws-documentation',
    source: TOOLHIVE,
    keys: 'awslabs.aws-documentation-mcp-server mcp/aws-documentation',
    tools: { untrusted: 'read_documentation search_documentation recommend' },
  },
  {
    id: 'shopify-dev',
    source: DOCKER_PAGES,
    keys: '@shopify/dev-mcp mcp/shopify',
    tools: { untrusted: 'search_dev_docs', none: 'introspect_admin_schema' },
  },
  {
    id: 'wikipedia',
    source: DOCKER_PAGES,
    keys: 'wikipedia-mcp mcp/wikipedia-mcp',
    tools: { untrusted: 'get_article get_related_topics get_summary search_wikipedia' },
  },
  {
    id: 'youtube-transcript',
    source: DOCKER_PAGES,
    keys: 'mcp-youtube-transcript mcp/youtube-transcript',
    tools: { untrusted: 'get_transcript' },
  },
  {
    id: 'arxiv',
    source: TOOLHIVE,
    keys: 'arxiv-mcp-server mcp/arxiv-mcp-server',
    tools: { untrusted: 'search_papers list_papers read_paper', 'untrusted write': 'download_paper' },
  },
];
