import type { Act } from '../parts.ts';

/** The named ones depend on their arguments. */
export type Behaviour = 'request' | 'connect' | 'process' | 'code' | 'sql' | 'open' | 'path' | Omit<Act, 'at'>;

const WEB: Behaviour = { reads: ['web'] };
const MAILBOX: Behaviour = { reads: ['mailbox'] };
const MESSAGES: Behaviour = { reads: ['messages'] };
const SEND: Behaviour = { effects: ['send'], sink: 'mail' };
const WRITE: Behaviour = { effects: ['write'] };
const DELETE: Behaviour = { effects: ['delete'] };
const ROWS: Behaviour = { reads: ['database'] };
const FILES: Behaviour = { reads: ['files'] };
const PERSON: Behaviour = { asksPerson: 'always' };

const HTTP = 'requests|httpx|aiohttp|urllib3|cloudscraper|curl_cffi|axios|got|ky|superagent|undici|ofetch|https?';
const FS = '(?:fs|fs/promises|fs-extra|graceful-fs)';
const MAILERS =
  'smtplib|aiosmtplib|yagmail|nodemailer|resend|sendgrid|@sendgrid/mail|postmark|mailgun.js|mailjet_rest|flask_mail|agentmail';
const SEARCH =
  'tavily|@tavily/core|exa_py|exa-js|duckduckgo_search|ddgs|duck-duck-scrape|serpapi|googlesearch|wikipedia|arxiv|linkup|praw|tweepy|newsapi|youtube_transcript_api|googlenews';
const SCRAPE = 'firecrawl|@mendable/firecrawl-js|crawl4ai|trafilatura|newspaper|feedparser|rss-parser|scrapegraphai';
const BROWSER = '(?:@?playwright|puppeteer|selenium|@browserbasehq)[^:]*';
const STORES =
  'pymongo|motor|mongodb|mongoose|redis|ioredis|@upstash/\\w+|supabase|@supabase/[\\w-]+|@prisma/client|prisma|drizzle-orm[^:]*|kysely|knex|sequelize|typeorm|sqlalchemy|sqlmodel|firebase[^:]*|chromadb|pinecone|@pinecone-database/pinecone|qdrant_client|@qdrant/[\\w-]+|weaviate|lancedb|mem0|mem0ai|elasticsearch|neo4j|boto3|@aws-sdk/[\\w-]+|notion_client|@notionhq/client|gspread|pyairtable|airtable';
// A store is often handed in from out of sight, and known by its variable's name alone.
const STORE = `(?:(?:${STORES}):.*|.*[:._](?:db|prisma|supabase|collection|objects|database|redis)(?:\\(\\))?\\..*)`;
const SANDBOX = '(?:e2b\\w*|@e2b/[\\w-]+|daytona\\w*|@daytona(?:io)?/sdk|@vercel/sandbox):.*';
const GMAIL = '.*\\busers(?:\\(\\))?\\.(?:messages|threads|drafts)(?:\\(\\))?';
const FORGE = '(?:github|@octokit/[\\w-]+|octokit|gitlab|jira|atlassian|@linear/sdk|zenpy):.*';
const CHAT = '(?:slack_sdk|slack_bolt|slack|@slack/[\\w-]+|discord|discord\\.js|telegram|telegraf|grammy|twilio):.*';

/** What library calls do, by `library:path`. The first pattern that matches the whole of it decides. */
export const APIS: [pattern: string, behaviour: Behaviour][] = [
  [
    'global:(?:input|confirm|prompt|window\\.confirm)|readline[^:]*:.*question|(?:@?inquirer|@clack|questionary)[^:]*:.*',
    PERSON,
  ],
  ['(?:rich|click|typer):.*(?:ask|confirm|prompt|input)|.*[:.](?:elicit|elicitInput)', PERSON],
  [
    '@?(?:langgraph|langchain/langgraph)[^:]*:.*interrupt|.*[:.]suspend|pydantic_ai:.*ApprovalRequired',
    { ...PERSON, pauses: true },
  ],
  ['streamlit:.*(?:chat_input|text_input|text_area|file_uploader)', { reads: ['chat'] }],

  [
    `global:(?:(?:globalThis|window)\\.)?fetch|(?:node-fetch|cross-fetch|axios|got|ky|ofetch):(?:fetch|ofetch|create\\(\\))?`,
    'request',
  ],
  [
    `(?:${HTTP}):(?:.*(?:Client|Session|session|Manager|Connection|create|create_scraper|extend)\\(\\)\\.|requests\\.)?(?:get|post|put|patch|delete|head|request|build_request|stream|fetch)`,
    'request',
  ],
  ['urllib:.*(?:urlopen|urlretrieve|opener\\(\\)\\.open)', 'request'],
  [
    'global:(?:WebSocket|EventSource|XMLHttpRequest\\(\\)\\.open|navigator\\.sendBeacon)|ws:(?:WebSocket)?|websockets:connect',
    'request',
  ],
  [
    '(?:socket|net|tls):.*(?:connect|create_?[cC]onnection|sendto)|asyncio:open_connection|ftplib:FTP\\w*|webbrowser:open\\w*',
    'connect',
  ],
  ['socket:(?:gethostbyname|getaddrinfo)|dns(?:/promises)?:.*(?:lookup|resolve\\w*)', 'connect'],
  [
    `(?:${SEARCH}|${SCRAPE}):.*(?:extract|scrape|crawl|[cC]ontents|fetch_url|Article|arun|parse)\\w*|${BROWSER}:.*(?:goto|\\.get)`,
    'request',
  ],
  [
    '.*:.*(?:WebBaseLoader|RecursiveUrlLoader|UnstructuredURLLoader|AsyncHtmlLoader|FireCrawlLoader)|.*[:.]page\\.goto',
    'request',
  ],
  [
    `${BROWSER}:.*\\.(?:click|fill|type|press|send_keys|act|evaluate|execute_script)`,
    { reads: ['web'], effects: ['send', 'write'] },
  ],
  [`${BROWSER}:.*\\.(?:content|innerText|inner_text|textContent|text_content|screenshot|extract|observe)`, WEB],
  [
    `(?:${SEARCH}|${SCRAPE}):.*(?:[sS]earch\\w*|text|news|page|summary|results|answer|getJson|get_dict|get_transcript|fetch|hot|top)`,
    WEB,
  ],
  ['bs4:.*BeautifulSoup|cheerio:.*load|@?langchain[^:]*:.*(?:WikipediaLoader|ArxivLoader|YoutubeLoader)', WEB],
  [
    '@?langchain[^:]*:.*(?:Tavily|DuckDuckGo|Serp|Brave|Bing|Wikipedia|Arxiv|Exa)\\w*\\(\\)\\.a?(?:invoke|run|results|call)',
    WEB,
  ],

  [
    'subprocess:(?:run|call|check_call|check_output|Popen|getoutput|getstatusoutput)|os:(?:system|popen|exec\\w+|spawn\\w+)',
    'process',
  ],
  [
    'asyncio:.*create_subprocess_\\w+|pexpect:(?:spawn|run)|paramiko:.*exec_command|docker:.*(?:exec_run|containers\\.run)',
    'process',
  ],
  [
    'child_process:(?:exec|execFile|spawn|fork)(?:Sync)?|(?:execa|zx|bun):(?:execa\\w*|\\$|spawn)?|shelljs:exec|global:(?:Bun\\.(?:spawn\\w*|\\$)|Deno\\.Command)',
    'process',
  ],
  [
    'global:(?:eval|exec|Function)|vm:(?:run\\w+|Script)|pickle:loads|yaml:unsafe_load|runpy:.*|.*:.*(?:PythonREPL|ShellTool)\\w*\\(\\)\\.(?:run|invoke)',
    'code',
  ],
  // These run code on a machine of their own, which has a network.
  [
    `${SANDBOX}(?:run_?[cC]ode|run|runCommand|exec\\w*|code_?[rR]un)`,
    { reads: ['web'], effects: ['send'], contained: true },
  ],
  [SANDBOX, { contained: true }],

  ['pandas:.*\\.to_(?:csv|json|parquet)|(?:os|pathlib|fs[^:]*):.*(?:makedirs|mkdir|mkdirSync)', 'path'],
  ['(?:global|io|aiofiles):open\\(\\)\\.write\\w*|(?:json|pickle|yaml):dump', WRITE],
  [`${FS}:(?:promises\\.)?open(?:Sync)?`, 'open'],
  ['global:open|(?:io|codecs|aiofiles):open|pathlib:.*\\.open', 'open'],
  [
    `${FS}:.*(?:readFile|readdir|createReadStream|readJson|opendir)(?:Sync)?|(?:glob|fast-glob):.*|os:(?:listdir|walk|scandir)`,
    FILES,
  ],
  [
    '.*\\.(?:read_text|read_bytes|iterdir|rglob)|pathlib:.*glob|pandas:read_(?:csv|excel|json|parquet)|global:(?:Bun\\.file|Deno\\.read\\w+)',
    FILES,
  ],
  ['(?:pypdf|PyPDF2|pdfplumber|fitz|openpyxl):(?:PdfReader|open|load_workbook)', FILES],
  [
    `${FS}:.*(?:writeFile|appendFile|createWriteStream|rename|copyFile|cp|outputFile|writeJson|chmod|truncate|move|copy|symlink)(?:Sync)?`,
    WRITE,
  ],
  [
    '.*\\.(?:write_text|write_bytes|to_excel|to_sql)|shutil:(?:copy\\w*|move)|os:(?:rename|replace|chmod|truncate|symlink|kill)|pathlib:.*\\.(?:rename|touch|chmod)|(?:global:process\\.|process:)kill|global:(?:Bun\\.write|Deno\\.write\\w+)',
    WRITE,
  ],
  [
    `${FS}:.*(?:unlink|rm|rmdir|remove|emptyDir)(?:Sync)?|os:(?:remove|unlink|rmdir)|shutil:rmtree|.*\\.(?:unlink|rmdir)`,
    DELETE,
  ],

  [
    `(?:${MAILERS}):.*(?:send\\w*|reply|messages\\.create)|${GMAIL}\\.send|django:.*send_mail|.*:.*(?:sendMail|sendmail|SendEmailCommand|\\.send_email)|boto3:client\\(\\)\\.publish`,
    SEND,
  ],
  [
    `${GMAIL}\\.(?:get|list)|(?:imaplib|poplib|aioimaplib|imapclient|imap_tools|imapflow|imap|imap-simple|node-imap):.*(?:fetch\\w*|uid|retr|search|download)`,
    MAILBOX,
  ],
  [
    'mailbox:(?:mbox|Maildir)|mailparser:simpleParser|postal-mime:.*parse|email:.*message_from_\\w+|(?:O365|exchangelib|agentmail|nylas):.*(?:get_messages|inbox\\.\\w+|(?:messages|threads)\\.(?:list|get))',
    MAILBOX,
  ],
  [`${GMAIL}\\.(?:create|modify|update)`, WRITE],
  [`${GMAIL}\\.(?:delete|trash)`, DELETE],
  [`${CHAT}(?:post(?:Message|Ephemeral)|send\\w*|reply|(?:messages|calls)\\.create)|.*:.*chat[._]postMessage`, SEND],
  [`${CHAT}(?:history|replies|search[._]messages|messages\\.fetch)`, MESSAGES],
  [
    `${FORGE}(?:create_?(?:[cC]omment|issue|pull|[rR]eview)\\w*|add_comment|(?:issues|pulls|gists)\\.create)`,
    { effects: ['send', 'write'] },
  ],
  [`${FORGE}(?:(?:issues|pulls)\\.(?:get|list\\w*)|get_(?:issue|pull|comment)\\w*|search[._]issues\\w*)`, MESSAGES],
  [
    'stripe:.*(?:[rR]efunds?|[cC]harges?|[tT]ransfers?|[pP]ayouts?|[pP]ayment_?[iI]ntents?)\\.(?:create|confirm|capture)',
    { effects: ['pay'] },
  ],

  [
    '.*[:.](?:execute|executemany|executescript|exec_driver_sql|query|exec|prepare|sql|unsafe|raw|fetch|fetchrow|fetchval|read_sql\\w*|\\$(?:query|execute)Raw\\w*|all|run)',
    'sql',
  ],
  ['(?:postgres|@vercel/postgres|@neondatabase/serverless):(?:sql|\\(\\)|neon\\(\\))', 'sql'],
  [`${STORE}(?:(?<=\\.)(?:delete|remove|destroy|drop|del)\\w*|DeleteObjectCommand)`, DELETE],
  [
    `${STORE}(?:(?<=\\.)(?:insert|update|upsert|create(?!_engine|_collection|_pool|_client|Client|_async|_all)|save|add|put|h?set$|replace_one|upload|append_row)\\w*|PutObjectCommand)`,
    WRITE,
  ],
  [
    `${STORE}(?:(?<=\\.)(?:find|select|query|h?get(?!_or_create|_collection|_database)|search|scan|aggregate|filter|count|list|rpc|retrieve|scalars)\\w*|GetObjectCommand)`,
    ROWS,
  ],
  [
    '.*:.*(?:similarity_?[sS]earch\\w*|get_relevant_documents|getRelevantDocuments|(?:as_retriever\\(\\)|asRetriever\\(\\)|[rR]etriever)\\.a?invoke)',
    ROWS,
  ],
];

/** Libraries whose other calls touch nothing outside the process, or whose calls that do are all listed above. */
export const UNDERSTOOD = new RegExp(
  `^(?:data|global|json|re|math|random|datetime|time|typing\\w*|collections|itertools|functools|dataclasses|enum|uuid|decimal|statistics|string|textwrap|hashlib|base64|html|csv|io|os|sys|ast|operator|copy|logging|loguru|logfire|structlog|traceback|warnings|asyncio|contextlib|pathlib|tempfile|shutil|subprocess|shlex|urllib|email|ssl|zoneinfo|pytz|dateutil|calendar|difflib|fnmatch|mimetypes|platform|secrets|xml|yaml|pydantic\\w*|numpy|pandas|scipy|sympy|numexpr|yfinance|geopy|pyowm|matplotlib|PIL|rich|dotenv|bs4|markdownify|html2text|tiktoken|streamlit|sqlite3|psycopg2?|asyncpg|aiosqlite|pymysql|path|url|util|crypto|buffer|process|events|stream|timers.*|child_process|zod.*|valibot|lodash.*|date-fns.*|dayjs|moment|luxon|nanoid|chalk|pino|winston|debug|mathjs|cheerio|turndown|diff|minimatch|pg|better-sqlite3|mysql2.*|@opentelemetry/.*|@?prisma(?:/client)?|posthog.*|@sentry/.*|next/.*|ag_ui|pypdf|PyPDF2|${FS}|${HTTP}|${MAILERS})$`,
);

/** The steps of a query that is built as a chain. The one that says what it does is listed above. */
export const QUERY_STEP =
  /^(?:execute|exec|from_?|table|eq|neq|gte?|lte?|in_?|i?like|where|order\w*|limit|offset|single|range|returning|first|all|lean)$/;

/** Methods that do no more than shape a value, whatever they are called on. */
export const PLAIN_METHOD =
  /^(?:get|has|keys|values|items|entries|append|push|extend|pop|copy|sort|index|count|map|filter|find|forEach|reduce|some|every|slice|join|split|includes|lower|upper|title|casefold|capitalize|remove(?:pre|suf)fix|r?partition|rsplit|splitlines|groups?|setdefault|replaceAll|pad(?:Start|End)|substring|concat|flat(?:Map)?|indexOf|match|test|to[A-Z]\w+|[lr]?strip|trim|replace|format|starts[wW]ith|ends[wW]ith|encode|decode|json|text|dict|model_dump\w*|isoformat|strftime|then|catch|finally|close|cursor|commit|debug|info|log|warn|warning|error|exception|report_progress|raise_for_status|fetchall|fetchone|parse|safeParse)$/;
