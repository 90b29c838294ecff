package secret

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/internal/chars"
	"github.com/ibid-wiki/ibid/internal/lazy"
)

const (
	reasonCredentials = "a private key or credentials"
	reasonEnvironment = "an environment file, which may hold secrets"
	reasonHistory     = "a history of commands, which may hold secrets"
	reasonPrivateKey  = "a private key"
	reasonExport      = "an export of passwords"
)

// All names are in lower case.
var (
	storeFolders = set(`.ssh .gnupg .aws .azure .kube .oci .password-store .config/gh .config/gcloud .config/op .config/doctl .config/rclone
		share/keyrings library/keychains`)
	storeNames = set(`.netrc _netrc .authinfo .npmrc .pypirc .pgpass pgpass.conf .my.cnf .mylogin.cnf .htpasswd htpasswd .htdigest .git-credentials .dockercfg
		.dockerconfigjson .s3cfg .boto .passwd-s3fs .smbcredentials .vault-token .vault_pass .vault-pass .vault_password .terraformrc terraform.rc .databrickscfg
		.sentryclirc .secrets .credentials credentials credentials.json .credentials.json credentials.toml credentials.yaml credentials.yml credentials.tfrc.json
		secrets.json secrets.toml secrets.yaml secrets.yml service-account.json service_account.json application_default_credentials.json kaggle.json
		kubeconfig secring.gpg rclone.conf wallet.dat key3.db key4.db
		gh/hosts.yml gh/hosts.yaml .config/hub glab-cli/config.yml github-copilot/hosts.json github-copilot/apps.json .docker/config.json
		containers/auth.json .composer/auth.json composer/auth.json huggingface/token .huggingface/token huggingface/stored_tokens etc/shadow`)
	storeExtensions = set(`.pem .key .p8 .p12 .pfx .ppk .jks .keystore .kdb .kdbx .1pif .1pux .psafe3 .keychain .keychain-db .keytab .tfstate .tfvars .ovpn .kubeconfig`)
	historyNames    = set(`.histfile .lesshst .viminfo .dbshell fish_history consolehost_history.txt`)
	sshKeyName      = lazy.Regexp(`^(?:id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][^.]*)?|ssh_host_\w+_key)$`)

	// keyFile allows what OpenSSL and others write above a key: attributes, comments and certificates.
	keyFile = lazy.Regexp(`\A(?:\s|Bag Attributes.*|Key Attributes.*|(?:localKeyID|friendlyName|subject|issuer) ?[:=].*|# (?:created|public key):.*` +
		`|-----BEGIN [A-Z0-9 ]+-----[\w\s+/=]*-----END [A-Z0-9 ]+-----)*` +
		`(?:-{4,5} ?BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)? ?-{4,5}\s|PuTTY-User-Key-File-\d|AGE-SECRET-KEY-1)`)
	serviceAccount = lazy.Regexp(`\A\{[^{]*"private_key"\s*:\s*"-----BEGIN `)
)

// signatures know a program's store by how it opens and what it holds near the start.
var signatures = []struct {
	reason, opens string
	holds         []string
}{
	{reasonExport, "{", []string{`"encrypted"`, `"items"`, `"login"`, `"password"`}},             // Bitwarden
	{reasonExport, "{", []string{`"logins"`, `"encryptedPassword"`}},                             // Firefox
	{reasonExport, "{", []string{`"accounts"`, `"vaults"`, `"loginFields"`}},                     // 1Password
	{reasonExport, "{", []string{`"vaults"`, `"items"`, `"totpUri"`}},                            // Proton Pass
	{reasonExport, "{", []string{`"AUTHENTIFIANT"`}},                                             // Dashlane
	{reasonExport, "{", []string{`"records"`, `"login_url"`, `"password"`}},                      // Keeper
	{reasonExport, "<", []string{"<KeePassFile>"}},                                               // KeePass
	{reasonCredentials, "{", []string{`"authorized_user"`, `"refresh_token"`}},                   // Google Cloud
	{reasonCredentials, "{", []string{`"auths"`, `"auth"`}},                                      // Docker
	{reasonCredentials, "apiVersion: v1", []string{"\nkind: Config", "\nclusters:", "\nusers:"}}, // Kubernetes
	{reasonCredentials, "# Netscape HTTP Cookie File", nil},
}

// Store says why a file is a store of credentials, or returns "" if it is none.
// name is its slash path, or a folder's with a slash at the end. With no data,
// the name alone decides.
func Store(name string, data []byte) (reason string) {
	name = strings.ToLower(name)
	if path.Ext(name) == ".key" && bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		name = path.Dir(name) + "/" // Keynote's slides
	}
	if reason = storeByName(name); reason != "" {
		return reason
	}
	return storeByContent(name, data)
}

func storeByName(name string) string {
	folders, file := path.Split(name)
	parent := ""
	for folder := range strings.SplitSeq(strings.TrimSuffix(folders, "/"), "/") {
		if storeFolders[folder] || storeFolders[parent+"/"+folder] {
			return reasonCredentials
		}
		parent = folder
	}
	for _, suffix := range []string{".bak", ".backup", ".old", ".orig", ".save"} {
		file = strings.TrimSuffix(file, suffix)
	}
	switch ext := path.Ext(file); {
	case storeNames[file] || storeNames[parent+"/"+file] || storeExtensions[ext] || chars.HasSuffix(file, ".tfvars.json") ||
		ext == ".json" && strings.HasPrefix(file, "client_secret") || (strings.HasPrefix(file, "id_") || strings.HasPrefix(file, "ssh_")) && sshKeyName().MatchString(file):
		return reasonCredentials
	case ext == ".env" || file == ".flaskenv" || file == ".renviron" || isVariantOf(file, ".env") || isVariantOf(file, ".envrc") || isVariantOf(file, ".dev.vars"):
		return reasonEnvironment
	case historyNames[file] || ext == file && strings.HasSuffix(file, "history") || chars.HasSuffix(strings.TrimSuffix(file, ".txt"), "bash_history", "zsh_history"):
		return reasonHistory
	}
	return ""
}

func isVariantOf(file, name string) bool {
	rest, found := strings.CutPrefix(file, name)
	return found && (rest == "" || strings.ContainsAny(rest[:1], ".-_"))
}

func storeByContent(name string, data []byte) string {
	data = bytes.TrimSpace(bytes.TrimPrefix(data[:min(len(data), 64<<10)], []byte("\ufeff")))
	holds := func(part string) bool { return bytes.Contains(data, []byte(part)) }
	if slices.ContainsFunc([]string{"PRIVATE KEY", "PuTTY-User-Key", "AGE-SECRET-KEY"}, holds) && (keyFile().Match(data) || serviceAccount().Match(data)) {
		return reasonPrivateKey
	}
	for _, s := range signatures {
		if bytes.HasPrefix(data, []byte(s.opens)) && !slices.ContainsFunc(s.holds, func(part string) bool { return !holds(part) }) {
			return s.reason
		}
	}
	if header, _, _ := bytes.Cut(data, []byte("\n")); len(header) < 1024 && formatOf(name) != code && isExportHeader(string(header)) {
		return reasonExport
	}
	return ""
}

// isExportHeader reports whether a line heads a table of sites, users and
// passwords. Other tables with a column of passwords are read, and that column masked.
func isExportHeader(line string) bool {
	var site, user, password bool
	for caption := range strings.FieldsFuncSeq(strings.ToLower(line), func(r rune) bool { return r == ',' || r == ';' || r == '\t' }) {
		switch strings.TrimPrefix(strings.Trim(caption, "\" \r"), "login_") {
		case "url", "uri", "website", "web site", "hostname", "origin_url", "console sign-in url", "console login link":
			site = true
		case "username", "user name", "login", "login name", "username_value":
			user = true
		case "password", "password_value", "pwd":
			password = true
		case "secret access key":
			return true
		}
	}
	return site && user && password
}
