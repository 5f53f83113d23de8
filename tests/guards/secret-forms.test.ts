import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createRedactor, findSecrets, redactJson, redactSecrets, redactSecretsStream } from '../../src/guards/index.ts';
import { TOKEN_FORMATS } from '../../src/guards/secrets/token-formats.ts';
import { isCovered, readForms } from './support/credential-forms.ts';
import { chunkSizes, cut, through } from './support/streams.ts';

const FORMS = readForms(new URL('./fixtures/credential-forms.txt', import.meta.url));
const PASSWORD = ['Fake', 'Pw7', '!q2Zx'].join('');
const RANDOM = 'q7Lx2Rv9Tb4Wn8Kd'.repeat(4);
const found = (text, options) => findSecrets(text, options).map(({ start, end }) => text.slice(start, end));

test('each way to write a credential is redacted whole, and little else with it', () => {
  const wrong = FORMS.filter((form) => {
    const findings = findSecrets(form.text);
    const length = findings.reduce((sum, { start, end }) => sum + end - start, 0);
    return !isCovered(form, findings) || length > form.end - form.start + 8;
  });
  expect(wrong.map(({ form }) => form)).toEqual([]);
});

test('a stream of them gives what the whole text gives', async () => {
  const texts = fc.array(fc.tuple(fc.constantFrom(...FORMS), fc.constantFrom('\n', '\r\n', ' ', '\n\n')), {
    maxLength: 4,
  });
  await fc.assert(
    fc.asyncProperty(texts, chunkSizes, async (parts, sizes) => {
      const text = parts.map(([form, gap]) => form.text + gap).join('');
      expect(await through(redactSecretsStream(), cut(text, sizes))).toBe(redactSecrets(text));
    }),
    { numRuns: Number(process.env.FUZZ_RUNS ?? 300) },
  );
});

test('colour codes hide nothing, wherever they stand', () => {
  const colour = fc.constantFrom('\x1b[32m', '\x1b[0m', '\x1b[01;31m\x1b[K', '\\u001b[1;39m');
  fc.assert(
    fc.property(fc.constantFrom(...FORMS), fc.nat(), colour, ({ text }, place, code) => {
      const at = place % text.length;
      const clean = redactSecrets(text.slice(0, at) + code + text.slice(at));
      expect(clean.replace(code, '')).toBe(redactSecrets(text));
    }),
  );
});

test.each([
  ['«»', `ghs_123456_${btoa('{"alg":"ES256"}')}.${RANDOM}.${RANDOM}-_a`],
  ['It is «».', `AQ.Ab8${RANDOM.slice(0, 47)}`],
  ['postgres://app:«»@db.example/shop', 'Fake@Made/Up7Tail'],
  ['postgres://app:«»@db.example/@team/shop', PASSWORD],
  ['{"auths":{"r.example":{"auth":"«»"}}}', btoa(`ann:${PASSWORD}`)],
  ['<jdbc.password>«»</jdbc.password>', PASSWORD],
  ['password: "«»"', 'correct horse battery staple'],
  ['ROOT_PASSWORD: «» # change it', 'storesecret'],
])('finds just the secret in %s', (text, secret) => {
  expect(found(text.replace('«»', secret))).toEqual([secret]);
});

test('random letters without a digit are a key too', () => {
  const letters = fc.stringMatching(/^[A-Za-z]{32}$/, { size: 'max' });
  const values = fc.sample(fc.noBias(letters), { numRuns: 400, seed: 1 });
  expect(values.filter((value) => found(`api_token = "${value}"`).length === 0).length).toBeLessThanOrEqual(20);
});

test.each([
  'password: str = Field(...)\nsecret_key: Optional[str] = None\ntoken: string = options.token',
  'cache_key = "9f86d081884c7d659a2feaa0c55ad015"; <li key="9f86d081884c7d659a2feaa0c55ad015">',
  '{ newPassword: "Nova senha", password: "Parool", forgotPassword: "Vergessen", clientSecret: "Geheime sleutel" }',
  'Messages are identified by UID. If it is large, pass force_zip64 to it.',
  'docker run -u 1000:1000 -p 8080:80 app && mysql -u root -p shop && curl -u admin:$PASSWORD localhost:9200',
  '{hasKey:!1,keyIsMerge:!1,overridable:null});n.password=null;let a',
  'secretName: tls-cert-2024\nsecretKeyRef:\n  name: db\n  key: password',
  'GOOGLE_APPLICATION_CREDENTIALS=/etc/keys/app-4f2a9c1b7d3e.json and required: ["password", "username"]',
  'See you at PyCon2024! The login page needs Windows2019, key size aes256 and npm i auth-kit@2 or user@Host1.example.',
  'async transform(e){let n=this,{password:r,strength:a}=e; const token = uuidv4().split("-")',
  `{"api_key_id": "${RANDOM.slice(0, 32)}", "publicKey": "${RANDOM}", "integrity": "${RANDOM}"}`,
  'The token was added in commit 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b by mailto:annie1987@example.com',
  `<input type="hidden" name="csrf_token" value="${RANDOM}"> <a href="jav&#x0A;ascript:1">`,
  'With more than one signing key, use `X509KeySelector`. Pass `verbosity=0` to see less of "../etc/passwd" or "a/../b".',
  "auth: SMTPConnectionCustomAuthData; ['TKSmartCardToken', 'TKSmartCardTokenDriver']; user_pass = '%s:%s' % pair",
  'token = r"[-!#$%&*+.^_|~0-9a-z]+"; f(dep_token=dep_token0); ({lastToken:null,lambda:!1,token:function(e){}})',
  `"${'<5p0Pw;5qlJw~Nt*@3p^|'.repeat(6)}Pw:5pNOu!5pQJvG'"`,
  'switch cipher { case http2cipher_TLS_RSA_WITH_RC4_128_MD5: keySize(params44); writeKeyLog(a, keyLogLabelTLS12) }',
  'cipher: PEMCipher3DES, | DataView#getFloat64 | if len(key) < 4 || boxSize%4 != 0 { KeySize = k*encodingSize12 }',
  'Arguments to pass to the fortran77 compiler.\naux:pass\t9:aux:pass\n$PASSWORD = $App::Config->{password};',
  'CRYPTO_EXPORT int xmlSecNssX509StoreAdoptCrl (sqlite3*); Pass P = StagePass::Pass1; api_secret = "mock_api_secret"',
  'uses: actions/checkout@v3\nhref="/css2?family=Inter:wght@300" and so your login keyring password will be changed',
  'fn set(password: &[u8]) { let api_token = Uuid::new_v4(); let secret: Vec<u8> = vec![255u8; n]; } file://C:/Users/ann/a@v1',
  `"IDENTIFIED BY '" + password + "'"; HEADER_PASSWORD = "X-Store-Key"; import_key(PublicKeyMaterial=ec2_pem)`,
  'client_secret = models.CharField(max_length=200)\nopen -P a.password=<password>,a.encryption=None',
  "ssh -i KEY ec2-user@IP date -u '+%Y-%m-%dT%H:%M:%SZ'",
  'http://localhost:3000/@scope/package and https://example.com:8443/users/ann@example.com',
])('finds nothing in %j', (text) => expect(found(text)).toEqual([]));

test('each token format names where it comes from', () => {
  const unsourced = Object.values(TOKEN_FORMATS).filter(({ sources }) => !sources.some((url) => URL.canParse(url)));
  expect(unsourced).toEqual([]);
});

describe('data', () => {
  test.each([
    [{ password: 'Sunshine' }],
    [{ db: { adminPassword: { value: 'Sunshine' } } }],
    [{ env: [{ value: 'Sunshine', name: 'DB_PASSWORD' }] }],
    [{ apiKey: 'Sunshine' }],
    [{ headers: { Cookie: 'a=Sunshine' } }],
    [{ headers: [['X-Api-Key', `Sunshine${RANDOM}`]] }],
    [{ args: ['curl', '-s', '-u', 'ann:Sunshine'] }],
    [{ args: ['login', '--password', 'Sunshine7'] }],
    [{ password: `Sunshine ghp_${RANDOM}` }],
  ])('%j loses its secret', (data) => expect(JSON.stringify(redactJson(data))).not.toContain('Sunshine'));

  test('what is no secret stays', () => {
    const data = {
      pwd: '/home/ann',
      password: '<password>',
      required: ['password', 'username'],
      max_tokens: 4096,
      token: 'identifier',
      auth: 'oauth2',
      key: 'colour',
      hasPassword: 'yes',
    };
    expect(redactJson(data)).toEqual(data);
  });
});

describe('personal data', () => {
  const options = { personalData: ['national-id', 'ip-address'] };
  // Specimen numbers, as the issuers and the descriptions of the checksums give them.
  const CHECKED = [
    ['NHS number ', '943 476 5919'],
    ['SIN: ', '130 692 544'],
    ['', '2 95 10 99 126 111 93'],
    ['', '85.07.30-033.28'],
    ['Steuer-ID ', '36 574 261 809'],
    ['BSN ', '111222333'],
    ['', '54362315K'],
    ['', 'X2482300W'],
    ['', 'RCCMNL83S18D969H'],
    ['PESEL ', '44051401359'],
    ['', '880320-0016'],
    ['', '390.533.447-05'],
    ['', '2341 2341 2346'],
    ['身份证', '11010519491231002X'],
    ['TFN ', '123 456 782'],
  ];

  test.each(CHECKED)('finds %s%s, and not with one digit changed', async (name, id) => {
    const text = `It is ${name}${id}, I think.`;
    expect(found(text, options)).toEqual([id]);
    expect(await through(redactSecretsStream(options), [...text])).toBe(redactSecrets(text, options));
    const changed = id.replace(/\d(?=\D*\d\D*\d\D*$)/, (digit) => String((Number(digit) + 1) % 10));
    expect(found(`It is ${name}${changed}.`, options)).toEqual([]);
  });

  test.each(['536-90-4399', 'AB 12 34 56 C', '203.0.113.7', '2001:db8::8a2e:370:7334', '::ffff:198.51.100.9'])(
    'finds %s',
    (value) => expect(found(`From ${value}.`, options)).toEqual([value]),
  );

  test.each([
    'Order 111222333 at 12:30:45, part 900-12-3456, version 10.2.14.3, 1.3.6.1.4.1, 999.1.1.1',
    'Listening on 127.0.0.1 and 0.0.0.0 with mask 255.255.255.0, std::face::add, rows[1::2], 00:1a:2b:3c:4d:5e',
  ])('finds none in %j', (text) => expect(found(text, options)).toEqual([]));
});

describe('patterns of your own', () => {
  const patterns = { 'employee-id': /\bE \d{6}\b/, badge: /badge (?<secret>\d+)/i };
  const text = 'Ann is E 123456,\nwith Badge 77.';

  test('are found under their names, in a stream too, and can be restored', async () => {
    const expected = 'Ann is [REDACTED:employee-id],\nwith Badge [REDACTED:badge].';
    expect(redactSecrets(text, { patterns })).toBe(expected);
    expect(await through(redactSecretsStream({ patterns }), [...text])).toBe(expected);
    expect(found(text, { patterns, disable: ['badge'] })).toEqual(['E 123456']);
    const redactor = createRedactor({ patterns });
    expect(redactor.restore(redactor.redact(text))).toBe(text);
  });

  test.each([[/a/], [[/a/]], [{ id: 'E\\d+' }], [{ 'My Id': /a/ }], [{ id: /a*/ }]])('%o is refused', (wrong) => {
    expect(() => findSecrets('a', { patterns: wrong })).toThrow(expect.objectContaining({ code: 'ERR_INVALID' }));
  });
});
