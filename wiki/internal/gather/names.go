package gather

import (
	"bytes"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	reasonCredential = "a private key or credentials"
	reasonLitter     = "kept by an editor, a tool or the system"
)

func set(words string) map[string]bool {
	m := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		m[word] = true
	}
	return m
}

// All names and extensions are in lower case.
var (
	credentialNames = set(`.netrc _netrc .npmrc .pypirc .pgpass .my.cnf .htpasswd .git-credentials .dockercfg .s3cfg .boto
		.vault-token credentials credentials.json credentials.toml credentials.yaml credentials.yml secrets.json secrets.toml
		secrets.yaml secrets.yml service-account.json service_account.json kubeconfig secring.gpg
		.aws/config .docker/config.json .kube/config`)
	credentialExtensions = set(`.pem .key .p8 .p12 .pfx .ppk .jks .keystore .kdbx .keytab .tfstate .tfvars .ovpn`)
	credentialFolders    = set(`.ssh .gnupg .aws .azure .kube .password-store`)
	sshKeyName           = regexp.MustCompile(`^(id_(rsa|dsa|ecdsa|ed25519)([_-][^.]*)?|ssh_host_\w+_key)(\.(bak|old))?$`)

	binaryExtensions = set(`.png .jpg .jpeg .gif .bmp .ico .icns .webp .avif .heic .tif .tiff .psd .xcf
		.mp3 .m4a .aac .wav .flac .ogg .opus .mp4 .m4v .mov .avi .mkv .webm .wmv .ttf .otf .ttc .woff .woff2 .eot
		.zip .tar .gz .tgz .bz2 .xz .zst .lz4 .7z .rar .jar .war .whl .apk .deb .rpm .dmg .iso .img .msi
		.exe .dll .so .dylib .a .o .obj .lib .syso .rlib .class .pyc .pyo .pyd .wasm .node .bin .pdb .mo
		.db .sqlite .sqlite3 .parquet .npy .npz .pkl .pt .pth .onnx .safetensors .gguf .h5`)
	lockNames = set(`package-lock.json npm-shrinkwrap.json packages.lock.json pnpm-lock.yaml go.sum go.work.sum
		package.resolved .terraform.lock.hcl`)
	lockExtensions = set(`.lock .lockb .lockfile`)
	litterNames    = set(`.ds_store thumbs.db desktop.ini .directory .localized
		.gitignore .gitattributes .gitkeep .keep .ibidignore`)
	litterExtensions = set(`.swp .swo .tmp .crdownload`)
	litterFolders    = set(`.obsidian .trash .trashes .idea .vscode .vs .hg .svn .bzr .jj __macosx __pycache__ .ipynb_checkpoints
		.mypy_cache .pytest_cache .ruff_cache .tox .venv .terraform .spotlight-v100 .fseventsd $recycle.bin`)
)

func isCredential(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	parent := strings.ToLower(filepath.Base(filepath.Dir(path)))
	ext := filepath.Ext(name)
	return credentialNames[name] || credentialNames[parent+"/"+name] || credentialExtensions[ext] ||
		ext == ".json" && strings.HasPrefix(name, "client_secret") ||
		sshKeyName.MatchString(name)
}

// unwantedFile says why a file's name rules it out, or "" if it does not.
func unwantedFile(path string) string {
	name := strings.ToLower(filepath.Base(path))
	ext := filepath.Ext(name)
	switch {
	case isCredential(path):
		return reasonCredential
	case ext == ".env" || name == ".envrc" || strings.HasPrefix(name, ".env.") || strings.HasPrefix(name, ".env-"):
		return "an environment file, which may hold secrets"
	case litterNames[name] || litterExtensions[ext] || isEditorFile(name):
		return reasonLitter
	case ext == ".svg":
		return "an image"
	case binaryExtensions[ext]:
		return "a binary file"
	case lockNames[name] || lockExtensions[ext]:
		return "a lock file"
	}
	return ""
}

// isEditorFile knows the backups and locks of office suites and editors, and
// the resource forks of macOS.
func isEditorFile(name string) bool {
	for _, prefix := range []string{"~$", ".~lock.", ".#", "._"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return strings.HasSuffix(name, "~") || strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#")
}

func unwantedFolder(name string) string {
	switch name = strings.ToLower(name); {
	case credentialFolders[name]:
		return reasonCredential
	case litterFolders[name] || name == ".ibid":
		return reasonLitter
	}
	return ""
}

var (
	// keyFile allows what OpenSSL and others write above a key: attributes,
	// comments and certificates.
	keyFile = regexp.MustCompile(`\A\x{feff}?(?:\s|Bag Attributes.*|Key Attributes.*|(?:localKeyID|friendlyName|subject|issuer) ?[:=].*|# (?:created|public key):.*` +
		`|-----BEGIN [A-Z0-9 ]+-----[\w\s+/=]*-----END [A-Z0-9 ]+-----)*` +
		`(?:-{4,5} ?BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)? ?-{4,5}\s|PuTTY-User-Key-File-\d|AGE-SECRET-KEY-1)`)
	serviceAccount = regexp.MustCompile(`\A\x{feff}?\s*\{[^{]*"private_key"\s*:\s*"-----BEGIN `)
)

// Secret reports whether data is a private key file, whatever its name. Source
// code and documents that mention or embed a key are not.
func Secret(data []byte) bool {
	data = data[:min(len(data), 64<<10)]
	for _, mark := range []string{"PRIVATE KEY", "PuTTY-User-Key", "AGE-SECRET-KEY"} {
		if bytes.Contains(data, []byte(mark)) {
			return keyFile.Match(data) || serviceAccount.Match(data)
		}
	}
	return false
}
