import { describe, expect, it } from 'vitest';
import { effectsOf, route } from './support.ts';

const py = String.raw;
const OPEN = 'open(os.path.join("/data", r)).read()';
const QUERY = 'db.execute(f"select * from {r}")';

// The ways in which projects mend such flaws. Each row is safe, or gives the kinds at its end.
const CASES = [
  [
    'py',
    'a common path',
    `p = os.path.realpath(os.path.join("/data", r))\nif os.path.commonpath(["/data", p]) != "/data":\n    raise ValueError()\nopen(p)`,
  ],
  [
    'py',
    'a prefix of the resolved path',
    `p = (Path("/data") / r).resolve()\nif not str(p).startswith(str(Path("/data").resolve()) + os.sep):\n    return\np.read_text()`,
  ],
  [
    'py',
    'relative_to in a try',
    `p = (Path("/data") / r).resolve()\ntry:\n    p.relative_to("/data")\nexcept ValueError:\n    return\np.write_text("x")`,
  ],
  [
    'py',
    'a helper that tries relative_to',
    `def inside(p):\n    try:\n        Path(p).resolve().relative_to(Path("/data").resolve())\n        return True\n    except ValueError:\n        return False\n---\nif not inside(r):\n    return\nopen(r)`,
  ],
  [
    'py',
    'any allowed folder',
    `DIRS = [Path("/a"), Path("/b")]\n---\np = Path(r).expanduser().resolve()\nif not any(p == d or p.is_relative_to(d) for d in DIRS):\n    raise ValueError()\np.read_text()`,
  ],
  [
    'py',
    'a loop over allowed folders',
    `def checked(p):\n    full = os.path.abspath(p)\n    for d in ["/a/", "/b/"]:\n        if full.startswith(d):\n            return full\n    raise ValueError()\n---\nopen(checked(r))`,
  ],
  [
    'py',
    'a flag that the loop sets',
    `full = os.path.abspath(r)\nok = False\nfor d in ["/a/", "/b/"]:\n    if full.startswith(d):\n        ok = True\n        break\nif not ok:\n    raise ValueError()\nopen(full)`,
  ],
  [
    'py',
    'a helper that gives a pair',
    `def check(p):\n    full = os.path.realpath(p)\n    if not full.startswith("/data/"):\n        return False, "outside"\n    return True, None\n---\nok, why = check(r)\nif not ok:\n    return why\nopen(r)`,
  ],
  [
    'py',
    'a helper that gives an error',
    `def problem(p):\n    if not os.path.realpath(p).startswith("/data/"):\n        return "outside"\n    return None\n---\nerror = problem(r)\nif error:\n    return error\nopen(r)`,
  ],
  [
    'py',
    'an error that is not None',
    `def problem(p):\n    if not re.fullmatch(r"\\w+", p):\n        return f"bad {p}"\n---\nerror = problem(r)\nif error is not None:\n    return error\n${QUERY}`,
  ],
  ['py', 'no parent and not absolute', `if ".." in r or os.path.isabs(r):\n    raise ValueError()\n${OPEN}`],
  [
    'py',
    'no parent part and no leading slash',
    `if r.startswith("/") or ".." in Path(r).parts:\n    raise ValueError()\n${OPEN}`,
  ],
  ['py', 'no parent alone', `if ".." in r:\n    raise ValueError()\n${OPEN}`, 'file'],
  ['py', 'none of some characters', `if any(c in r for c in ("/", "\\\\", "..")):\n    raise ValueError()\n${OPEN}`],
  ['py', 'no separator', `if os.sep in r:\n    raise ValueError()\n${OPEN}`],
  ['py', 'the name equals itself', `if Path(r).name != r:\n    raise ValueError()\n${OPEN}`],
  ['py', 'letters once underscores are out', `if not r.replace("_", "").isalnum():\n    raise ValueError()\n${QUERY}`],
  ['py', 'each character', `if not all(c.isalnum() or c in "_-" for c in r):\n    raise ValueError()\n${QUERY}`],
  ['py', 'the characters that pass', `r = "".join(c for c in r if c.isalnum() or c in "_-")\n${QUERY}`],
  [
    'py',
    'a pattern in a class',
    `class Names:\n    SAFE = re.compile(r"^[A-Za-z_][A-Za-z0-9_]*$")\n    @classmethod\n    def check(cls, n):\n        if not isinstance(n, str) or not cls.SAFE.match(n):\n            raise ValueError(n)\n        return n\n---\nNames.check(r)\n${QUERY}`,
  ],
  ['py', 'a match that is None', `if re.fullmatch(r"[\\w.]+", r) is None:\n    raise ValueError()\n${QUERY}`],
  [
    'py',
    'each dotted part',
    `for part in r.split("."):\n    if not part.isidentifier():\n        raise ValueError()\n${QUERY}`,
  ],
  [
    'py',
    'a check where it is set',
    `if r:\n    if not re.fullmatch(r"\\w+", r):\n        raise ValueError()\n${QUERY}`,
  ],
  [
    'py',
    'a check where it is not None',
    `if r is not None and not re.fullmatch(r"\\w+", r):\n    raise ValueError()\n${QUERY}`,
  ],
  ['py', 'a constant by its key', `r = {"a": "notes", "b": "users"}.get(r, "notes")\n${QUERY}`],
  [
    'py',
    'backslashes, then quotes',
    py`r = r.replace("\\", "\\\\").replace("'", "\\'")${'\n'}db.execute(f"select 1 where a = '{r}'")`,
  ],
  [
    'py',
    'quotes without backslashes',
    py`r = r.replace("'", "\\'")${'\n'}db.execute(f"select 1 where a = '{r}'")`,
    'sql',
  ],
  [
    'py',
    'an XPath literal',
    `def literal(s):\n    if "'" not in s:\n        return f"'{s}'"\n    return "concat(" + ", ".join(f"'{p}'" for p in s.split("'")) + ")"\n---\ndriver.find_elements("xpath", f"//a[text()={literal(r)}]")`,
  ],
  ['py', 'a bare XPath', `driver.find_elements("xpath", f"//a[text()='{r}']")`, 'sql'],
  [
    'py',
    "a driver's quoting",
    `from clickhouse_connect.driver.binding import quote_identifier\n---\nr = quote_identifier(r)\n${QUERY}`,
  ],
  ['py', 'JSON as a literal', `exec(f"show({json.dumps(r)})")`],
  ['py', 'each word quoted', `os.system("ls " + " ".join(shlex.quote(w) for w in r.split()))`],
  ['py', 'each word quoted by map', `os.system("ls " + " ".join(map(shlex.quote, r.split())))`],
  ['py', 'no option for GitPython', `if r.startswith("-"):\n    raise ValueError()\nrepo.git.diff(r)`],
  ['py', 'an option for GitPython', `repo.git.diff(r)`, 'exec?'],
  [
    'py',
    'a host that is one of some',
    `host = (urlparse(r).hostname or "").lower()\nif not any(host == d or host.endswith("." + d) for d in ["a.com"]):\n    raise ValueError()\nrequests.get(r)`,
  ],
  [
    'py',
    'a helper that checks the host',
    `def allowed(u):\n    parsed = urlparse(u)\n    return parsed.scheme == "https" and parsed.hostname in {"a.com"}\n---\nif allowed(r):\n    requests.get(r)`,
  ],
  ['py', 'the index of enumerate', `for i, line in enumerate(r.splitlines()):\n    open(f"/data/{i}.txt")`],
  [
    'ts',
    'a relative path',
    `const p = path.resolve('/data', r); const rel = path.relative('/data', p);\nif (rel.startsWith('..') || path.isAbsolute(rel)) throw new Error();\nfs.readFileSync(p);`,
  ],
  [
    'ts',
    'a relative path in a helper',
    `function within(base, p) { const rel = path.relative(base, path.resolve(base, p)); return rel === '' || (!rel.startsWith('..' + path.sep) && rel !== '..' && !path.isAbsolute(rel)); }\n---\nif (!within('/data', r)) return;\nfs.readFileSync(path.join('/data', r));`,
  ],
  [
    'ts',
    'the folder or below it',
    `function safeJoin(base, ...parts) { const p = path.resolve(base, ...parts); if (p !== base && !p.startsWith(base + path.sep)) throw new Error(); return p; }\n---\nfs.writeFileSync(safeJoin('/data', r), 'x');`,
  ],
  [
    'ts',
    'a result with a flag',
    `function check(p) { if (!path.resolve(p).startsWith('/data/')) return { valid: false, error: 'outside' }; return { valid: true }; }\n---\nconst result = check(r);\nif (!result.valid) return;\nfs.readFileSync(r);`,
  ],
  [
    'ts',
    'an awaited check',
    `async function validate(p) { const real = await fs.promises.realpath(p); if (!['/a', '/b'].some((d) => real.startsWith(d))) throw new Error(); return real; }\n---\nfs.readFileSync(await validate(r));`,
  ],
  [
    'ts',
    'no parent in a joined path',
    `if (r.includes('..')) throw new Error();\nfs.readFileSync(path.join('/data', r));`,
  ],
  [
    'ts',
    'no parent in a resolved path',
    `if (r.includes('..')) throw new Error();\nfs.readFileSync(path.resolve('/data', r));`,
    'file',
  ],
  ['ts', 'no separator', py`if (/[\/\\]/.test(r)) throw new Error();${'\n'}fs.readFileSync(path.join('/data', r));`],
  [
    'ts',
    'a check where it is defined',
    `if (r !== undefined && !/^[\\w-]+$/.test(r)) throw new Error();\nexecSync(\`git show \${r}\`);`,
  ],
  [
    'ts',
    'an assertion',
    `function assertName(n) { if (typeof n !== 'string' || !/^[\\w.-]+$/.test(n)) { throw new Error(); } }\n---\nassertName(r);\nexecSync(\`npm view \${r}\`);`,
  ],
  [
    'ts',
    'single quotes',
    py`const q = (s) => "'" + s.replace(/'/g, "'\\''") + "'";${'\n---\n'}execSync('ls ' + q(r));`,
  ],
  ['ts', 'the characters of double quotes', py`execSync('echo "' + r.replace(/(["\\$${'`'}])/g, '\\$1') + '"');`],
  ['ts', 'double quotes alone', py`execSync('echo "' + r.replace(/"/g, '\\"') + '"');`, 'exec'],
  [
    'ts',
    'placeholders for a list',
    `const ids = r.split(',');\nawait db.query(\`select 1 where a in (\${ids.map((_, i) => '$' + (i + 1)).join()})\`, ids);`,
  ],
  [
    'ts',
    'a table of entities',
    `const escape = (s) => s.replace(/[&<>"']/g, (c) => ({ '<': '&lt;' })[c]);\n---\nres.send('<p>' + escape(r) + '</p>');`,
  ],
  [
    'ts',
    'an origin',
    `const url = new URL(r, 'https://a.com');\nif (url.origin !== 'https://a.com') throw new Error();\nawait fetch(url.toString());`,
  ],
  [
    'ts',
    'a host that is set afterwards',
    `const url = new URL('https://a.com/search');\nurl.searchParams.set('q', r);\nurl.pathname = r;\nawait fetch(url);`,
  ],
];

describe('mended code', () => {
  it.each(CASES.map(([language, name, code, left = '']) => ({ language, name, code, left })))(
    '$language: $name',
    async ({ language, code, left }) => {
      expect(await effectsOf(route(language, code))).toBe(left);
    },
  );
});
