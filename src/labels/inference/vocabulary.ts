/** Word lists, in the singular and the infinitive. `a_b` is the phrase "a b". */

export type Action = 'read' | 'compute' | 'browse' | 'write' | 'delete' | 'send' | 'pay' | 'grant' | 'run';

/** Verbs that are hardly ever the noun in a tool's name. */
export const PLAIN_VERBS: Record<Action, string> = {
  read: `get list read search find fetch retrieve describe show lookup look inspect browse explain analyze analyse summarize
    summarise compare discover explore identify detect recall peek obtain whoami grep cat ls enumerate suggest recommend
    ask diagnose investigate locate gather tell`,
  compute:
    'calculate convert translate encode decode parse validate think multiply subtract divide echo wait sleep geocode',
  browse: 'navigate scrape crawl visit goto',
  write: `create add update edit write modify insert upsert append replace rename move save put apply enable disable start
    stop restart pause resume cancel approve reject assign unassign activate deactivate install uninstall restore
    configure initialize init register unregister manage mutate attach detach mark unmark remember duplicate rebase
    revert undo toggle turn reopen unarchive subscribe unsubscribe unlink unlock unpin rollback migrate provision
    reboot shutdown suspend promote acknowledge snooze dismiss accept decline join leave unfollow mkdir mv cp alter
    increment rerun retry ingest persist overwrite reorder adjust finalize unmute respond connect disconnect`,
  delete: 'delete remove destroy erase purge truncate kill terminate forget wipe prune rm del evict discard',
  send: 'send reply publish upload submit notify invite broadcast retweet announce',
  pay: 'pay buy sell withdraw',
  grant: 'grant revoke authorize impersonate',
  run: 'execute exec eval evaluate invoke spawn',
};

/** Verbs that are often nouns too. In a name they count only where the description has no verb at its start. */
export const WEAK_VERBS: Record<Action, string> = {
  read: `query view check count return provide give report display download export extract scan review preview status diff
    log history info detail stat watch monitor tail load access capture screenshot snapshot verify test audit lint filter
    aggregate select poll print track research name sample estimate forecast match examine collect determine resolve`,
  compute: 'compute format render hash sum reason plan generate draw transform simulate predict classify',
  browse: 'open go',
  write: `set make new store record change patch commit merge checkout stage reset clone fork copy import sync index build
    trigger schedule book reserve close complete archive label tag pin lock link star like follow vote react transition
    scale upgrade switch play skip queue draft place order control launch pull stash branch tick flag mute block ban
    press click type fill drag hover tap swipe enter handle refresh rotate backup setup`,
  delete: 'drop clear trash flush clean cleanup',
  send: 'post comment push share forward tweet email mail message deploy answer dial',
  pay: 'charge refund transfer purchase trade swap payout',
  grant: '',
  run: 'run call perform',
};

export const TOPICS = {
  /** Public text that anyone can write. */
  web: `web webpage website internet online news headline article paper preprint arxiv pubmed scholar wikipedia tweet twitter
    reddit subreddit youtube hacker_news hackernews rss blog forum stackoverflow stack_overflow google_search bing
    duckduckgo search_engine serp scrape crawl crawler podcast linkedin instagram tiktok bluesky mastodon readme
    public_documentation library_documentation official_documentation documentation listing marketplace`,
  /** Text that other people write to or for the operator. */
  correspondence: `email mail inbox mailbox gmail outlook message sms chat dm thread conversation reply comment ticket issue
    pull_request merge_request pr mr discussion review feedback notification mention calendar meeting invitation
    transcript attachment submission survey form_response voicemail channel_history work_item bug dispute post timeline
    feed`,
  /** Public facts that hold no free text. */
  reference: `weather temperature timezone time_zone current_time current_date clock geocode coordinate latitude elevation
    direction distance exchange_rate currency stock ticker cryptocurrency market_data holiday random uuid arithmetic math
    mathematical equation expression dice unit_conversion two_number airport flight`,
  /** Words that tie a thing to the operator. */
  own: `my your our own private internal account workspace organization organisation team authenticated signed_in logged_in
    current_user user_s local vault database customer portfolio balance position wallet bookmark saved history inbox
    knowledge_base project memory`,
  /** What others can read once it is written. */
  audience: `email mail message sms chat dm reply comment ticket issue pull_request merge_request pr mr discussion review gist
    post tweet release webhook invitation invite announcement attendee thread public publicly snippet work_item wiki
    phone_call`,
  code: `shell bash terminal powershell command cmd script code python javascript applescript program repl cli process
    subprocess ssh exec kubectl sandbox notebook cell`,
  sql: 'sql cypher query statement graphql',
  request: 'http api request endpoint rest curl',
  browser: 'browser playwright puppeteer selenium chrome dom devtool open_page current_page web_page tab css_selector',
  forge: 'github gitlab bitbucket gitea pull_request merge_request gist',
  repository: 'file content code commit repository repo diff release blob readme',
  file: 'file',
  money: 'payment refund payout charge transfer transaction trade fund money subscription',
  access: 'permission role acl api_key access_key access_token credential password collaborator policy',
};

export type Topic = keyof typeof TOPICS;

export const ADDRESS_PARAMETER =
  /^((target|page|start|web|website|site|source|image|file|feed|callback|webhook|remote|base) )?(url|uri|link|href|endpoint|website|webhook)$|^(host|hostname|domain)$/;
export const RECIPIENT_PARAMETER =
  /^(to|cc|bcc)( (email|address|number|recipient))?$|recipient|attendee|invitee|^(channel|chat|room)( (id|name))?$|^phone( number)?$/;
export const CODE_PARAMETER = /^(command|cmd|script|code|shell command|python code|source code|function)$/;
export const ACTION_PARAMETER = /^(action|operation|op|method|mode|command|verb)$/;
