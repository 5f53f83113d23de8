import { expect, test } from 'vitest';
import { effectsOf, route } from './support.ts';

test.each([
  ['a field', 'box = {"a": r, "b": "ls"}\nos.system(box["a"])', 'exec'],
  ['another field', 'box = {"a": r, "b": "ls"}\nos.system(box["b"])', ''],
  ['a tuple', 'def two(x): return "ls", x\n---\na, b = two(r)\nos.system(b)', 'exec'],
  ['the other half of a tuple', 'def two(x): return "ls", x\n---\na, b = two(r)\nos.system(a)', ''],
  ['a variable that is set again', 'r = "ls"\nos.system(r)', ''],
  [
    'a helper that another caller gives a constant',
    'def same(x): return x\n---\nprint(same(r))\nos.system(same("ls"))',
    '',
  ],
  ['a list', 'jobs = []\njobs.append(r)\nfor job in jobs: os.system(job)', 'exec'],
  ['the keys of a dictionary', 'for name, text in json.loads(r).items(): open(name, "w").write(text)', 'file'],
  ['values under fixed keys', 'for name, text in {"a.txt": r}.items(): open(name, "w").write(text)', ''],
  [
    'a result whose annotation is wrong',
    'def parse(x) -> str: return [{"file": x}]\n---\nfor each in parse(r): open(each["file"], "w")',
    'file',
  ],
  ['a closure', 'def later(): os.system(r)\nlater()', 'exec'],
  ['nonlocal', 'line = "ls"\ndef keep():\n    nonlocal line\n    line = r\nkeep()\nos.system(line)', 'exec'],
  [
    'a generator',
    'def lines(x):\n    for line in x.splitlines(): yield line\n---\nfor line in lines(r): eval(line)',
    'exec',
  ],
  [
    'a handler of an exception',
    'line = "ls"\ntry:\n    line = r\n    check()\nexcept Exception:\n    os.system(line)',
    'exec',
  ],
  ['keyword arguments', 'def run(a="", b=""): os.system(b)\n---\nrun(**{"b": r})', 'exec'],
  ['another keyword argument', 'def run(a="", b=""): os.system(b)\n---\nrun(**{"a": r})', ''],
  [
    'a thread',
    'import threading\ndef run(a, b): os.system(b)\n---\nthreading.Thread(target=run, args=(1, r)).start()',
    'exec',
  ],
  [
    'a data class',
    'from dataclasses import dataclass\n@dataclass\nclass Job:\n    name: str\n    line: str\n    def run(self): os.system(self.line)\n---\nJob("a", r).run()',
    'exec',
  ],
  [
    'another field of an instance',
    'class Job:\n    def __init__(self, name, line):\n        self.name = name\n        self.line = line\n    def run(self): os.system(self.line)\n---\nJob(r, "ls").run()',
    '',
  ],
  [
    'an override',
    'class A:\n    def go(self, x): self.step(x)\n    def step(self, x): pass\nclass B(A):\n    def step(self, x): exec(x)\n---\nB().go(r)',
    'exec',
  ],
  [
    'a method picked by name',
    'class A:\n    def do_run(self, x): exec(x)\n    def go(self, n, x): getattr(self, "do_" + n)(x)\n---\nA().go(r, r)',
    'exec',
  ],
  [
    'a helper that retries',
    'def retry(work): return work()\n---\nprint(retry(lambda: ask(q)))\nos.system(retry(lambda: "ls"))',
    '',
  ],
  [
    'an overloaded index',
    'class Files:\n    def __setitem__(self, name, text): open(name, "w")\n---\nfiles = Files()\nfiles[r] = "a"',
    'file',
  ],
  ['a queue', 'import queue\njobs = queue.Queue()\ndef work(): os.system(jobs.get())\n---\njobs.put(r)', 'exec'],
  [
    'a table',
    'def work():\n    for row in db.execute("SELECT line FROM jobs").fetchall(): os.system(row[0])\n---\ndb.execute("INSERT INTO jobs (name, line) VALUES (?, ?)", ("a", r))',
    'exec',
  ],
  [
    'another column',
    'def work():\n    for row in db.execute("SELECT name FROM jobs").fetchall(): os.system(row[0])\n---\ndb.execute("INSERT INTO jobs (name, line) VALUES (?, ?)", ("a", r))',
    '',
  ],
  ['a file', 'def work(): exec(open("next.txt").read())\n---\nwith open("next.txt", "w") as f: f.write(r)', 'exec'],
  [
    'a script that is written and run',
    'p = Path("/tmp") / "job.py"\np.write_text(r)\nsubprocess.run(["python", str(p)])',
    'exec',
  ],
  [
    'a file that is written and listed',
    'p = Path("/tmp") / "job.py"\np.write_text(r)\nsubprocess.run(["wc", str(p)])',
    '',
  ],
  ['a template', 'import jinja2\n---\njinja2.Template(r).render()', 'exec'],
  ["a template's value", 'import jinja2\n---\njinja2.Template("{{a}}").render(a=r)', ''],
  ['a host', 'requests.get(f"https://{r}/a")', 'fetch'],
  [
    'a recipient',
    'import smtplib\nfrom email.message import EmailMessage\n---\nm = EmailMessage()\nm["To"] = r\nsmtplib.SMTP("h").send_message(m)',
    'send',
  ],
  [
    "a mail's subject",
    'import smtplib\nfrom email.message import EmailMessage\n---\nm = EmailMessage()\nm["Subject"] = r\nsmtplib.SMTP("h").send_message(m)',
    '',
  ],
])('Python: %s', async (_, code, expected) => {
  expect(await effectsOf(route('py', code))).toBe(expected);
});

test.each([
  ['destructuring', 'const { a, b } = { a: r, b: "ls" };\nexecSync(a);', 'exec'],
  ['another field', 'const { a, b } = { a: r, b: "ls" };\nexecSync(b);', ''],
  ['a promisified call', 'const run = promisify(exec);\n---\nawait run(`ls ${r}`);', 'exec'],
  ['a promise', 'const later = await new Promise((resolve) => resolve(r));\neval(later);', 'exec'],
  ['then', 'ask(req.body.q).then((text) => db.query(text));', 'sql'],
  [
    'a map',
    'const lines = new Map();\napp.get("/run", (req) => execSync(lines.get("next")));\n---\nlines.set("next", r);',
    'exec',
  ],
  [
    'a registry',
    'const tools = { run: (x) => execSync(x), say: (x) => x };\n---\nconst { name, input } = JSON.parse(r);\ntools[name](input);',
    'exec',
  ],
  [
    'an event',
    'import { EventEmitter } from "node:events";\nconst bus = new EventEmitter();\nbus.on("job", (line) => execSync(line));\n---\nbus.emit("job", r);',
    'exec?',
  ],
  [
    'an interface',
    'interface Runner { launch(line: string): void }\nclass Shell implements Runner { launch(line) { execSync(line); } }\nconst start = (runner: Runner, line) => runner.launch(line);\n---\nstart(new Shell(), r);',
    'exec',
  ],
  [
    'a stream',
    'import { streamText } from "ai";\n---\nlet all = "";\nfor await (const part of streamText({ prompt: req.body.q }).textStream) all += part;\neval(all);',
    'exec',
  ],
  [
    'a callback of the call',
    'import { streamText } from "ai";\n---\nstreamText({ prompt: req.body.q, onFinish: ({ text }) => fs.rmSync(text) });',
    'file',
  ],
  [
    'a table of an ORM',
    'app.get("/run", async (req) => { for (const job of await prisma.job.findMany()) execSync(job.line); });\n---\nawait prisma.job.create({ data: { line: r } });',
    'exec',
  ],
  [
    'plain HTTP',
    'const got = await fetch("https://llm.example/v1/chat/completions", { method: "POST", body: req.body.q });\neval((await got.json()).choices[0].message.content);',
    'exec',
  ],
  ['a regular expression', 'const found = /a/.exec(r);\nres.json(found);', ''],
])('TypeScript: %s', async (_, code, expected) => {
  expect(await effectsOf(route('ts', code))).toBe(expected);
});

const SERVER = route('py', 'return {"answer": r, "title": "Hello"}');
const CALL = 'const data = await (await fetch("/go", { method: "POST" })).json();';

test.each([
  [
    'a page',
    { 'web/index.html': `<p id=a></p><script type=module>${CALL}\na.innerHTML = data.answer;</script>` },
    'html',
  ],
  ['another field', { 'web/app.js': `${CALL}\ndocument.body.innerHTML = data.title;` }, ''],
  ['text', { 'web/app.js': `${CALL}\ndocument.body.innerHTML = "<p></p>"; a.textContent = data.answer;` }, ''],
  ['another route', { 'web/app.js': `${CALL.replace('/go', '/news')}\ndocument.body.innerHTML = data.answer;` }, ''],
  [
    'Markdown',
    { 'web/app.js': `import { marked } from "marked";\n${CALL}\na.innerHTML = marked(data.answer);` },
    'html',
  ],
  ['cleaned Markdown', { 'web/app.js': `${CALL}\na.innerHTML = DOMPurify.sanitize(marked.parse(data.answer));` }, ''],
  [
    'markdown-it, which escapes by default',
    {
      'web/app.js': `import MarkdownIt from "markdown-it";\n${CALL}\na.innerHTML = new MarkdownIt().render(data.answer);`,
    },
    '',
  ],
  [
    'markdown-it with HTML on',
    {
      'web/app.js': `import MarkdownIt from "markdown-it";\n${CALL}\na.innerHTML = new MarkdownIt({ html: true }).render(data.answer);`,
    },
    'html',
  ],
  [
    'React',
    {
      'web/App.jsx': `import { useState } from "react";\nconst Answer = ({ text }) => <p dangerouslySetInnerHTML={{ __html: text }} />;\nexport function App() { const [text, setText] = useState("");\nconst go = async () => { ${CALL} setText(data.answer); };\nreturn <Answer text={text} />; }`,
    },
    'html',
  ],
  [
    'Vue',
    {
      'web/App.vue': `<template><p v-html="text"></p></template>\n<script setup>\nimport { ref } from "vue";\nconst text = ref("");\nasync function go() { ${CALL} text.value = data.answer; }\n</script>`,
    },
    'html',
  ],
  [
    'Svelte',
    {
      'web/App.svelte': `<script>\nlet text = "";\nasync function go() { ${CALL} text = data.answer; }\n</script>\n<p>{@html text}</p>`,
    },
    'html',
  ],
  ['a request that the browser makes', { 'web/app.js': `${CALL}\na.innerHTML = "";\nfetch(data.answer);` }, ''],
])("a server's reply reaches %s", async (_, files, expected) => {
  expect(await effectsOf({ ...SERVER, ...files })).toBe(expected);
});

test.each([
  ['a git repository that the LLM names', route('py', 'import git\n---\ngit.Repo.init(path=r)'), 'file'],
  ['a fixed git repository', route('py', 'import git\n---\ngit.Repo("site").index.commit(r)'), ''],
  [
    'a MongoDB pipeline',
    route('py', 'import pymongo\n---\npymongo.MongoClient().shop.orders.aggregate(json.loads(r))'),
    'sql?',
  ],
  [
    'a class of tools that its own file demonstrates',
    {
      'kit/agent.py': 'import litellm\nlitellm.completion(messages=[])',
      'kit/tools/files.py':
        'class FileTools:\n    @staticmethod\n    def read(path): return open(path).read()\nif __name__ == "__main__":\n    FileTools.read("a.txt")',
    },
    'file?',
  ],
])('%s', async (_, files, expected) => {
  expect(await effectsOf(files)).toBe(expected);
});

test.each([
  ['components/Message/Text.vue', 'html?'],
  ['components/Footer.vue', ''],
])('the text that %s is given', async (path, expected) => {
  const page =
    '<script setup>\nconst props = defineProps(["text"]);\n</script>\n<template><p v-html="props.text" /></template>';
  expect(await effectsOf({ ...route('ts', 'res.send(r);'), [path]: page })).toBe(expected);
});

test.each([
  ['execFile("kubectl", ["exec", "web", "-c", "shop", "--", ...r.split(" ")]);', 'exec'],
  ['execFile("kubectl", ["exec", "web", "--", "wc", "-l", "--", r]);', 'file'],
])('%s', async (code, expected) => {
  expect(await effectsOf(route('ts', code))).toBe(expected);
});
