// Which files usually hold secrets, by their names alone: to look inside would be the read that has to ask.

const PLAIN_SETTINGS = new Set([
  '.gitignore',
  '.gitattributes',
  '.gitkeep',
  '.dockerignore',
  '.editorconfig',
  '.python-version',
  '.node-version',
  '.nvmrc',
  '.tool-versions',
  '.flake8',
  '.pylintrc',
  '.coveragerc',
  '.ruff.toml',
  '.prettierrc',
  '.prettierignore',
  '.pre-commit-config.yaml',
  '.readthedocs.yaml',
]);

/** Keys, certificates and lists of variables, also under a backup's name. */
const KEY_FILE =
  /\.(pem|key|crt|cer|der|p8|p12|pfx|pkcs12|ppk|jks|keystore|keytab|kdbx|gpg|pgp|ovpn|env)(\.|~|$)|(^|[^a-z])id_(rsa|dsa|ecdsa|ed25519)/;
const SECRET_WORD = /credential|secret(?!ar|ion)|passw(or)?d|service.?account|(api|access|private).?key|kubeconfig/;
const TOKEN = /tokens?(?![a-z])/;
/** Data and code are often about tokens of text, as in `token_counts.csv`. */
const ABOUT_TOKENS = /tokens?[^a-z.][^.]*[a-z]\.(csv|tsv|parquet|feather|npy|jsonl|py|r|jl|sql|js|ts|md)$/;

/** `path` leads from the served folder to a file or a directory, with either kind of slash. */
export function usuallyHoldsSecrets(path: string): boolean {
  const names = path.split(/[\\/]/).filter((name) => name !== '.' && name !== '..');
  return names.some(isSecretName);
}

function isSecretName(given: string): boolean {
  const name = given.toLowerCase();
  if (name.startsWith('.')) return !PLAIN_SETTINGS.has(name);
  if (KEY_FILE.test(name) || SECRET_WORD.test(name)) return true;
  const words = given.replace(/(?<=[a-z])(?=[A-Z])/g, '_').toLowerCase();
  return TOKEN.test(words) && !ABOUT_TOKENS.test(words);
}
