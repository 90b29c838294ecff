package secret

import (
	"strings"
	"testing"
)

func TestStoreByName(t *testing.T) {
	for name := range strings.FieldsSeq(`.env a/.env.local prod.env .envrc .dev.vars .dev.vars.staging .bash_history .zsh_history .python_history .Rhistory
		fish/fish_history .config/gh/hosts.yml gh/hosts.yml .config/gh/ .netrc .netrc.bak .npmrc .pypirc .pgpass .git-credentials .aws/ .aws/sso/cache/a.json
		.kube/config .docker/config.json id_ed25519 tls.KEY config/master.key terraform.tfstate.backup`) {
		if Store(name, nil) == "" {
			t.Errorf("%s is let through", name)
		}
	}
	for name := range strings.FieldsSeq(`env.go .environment.md history.md HISTORY order_history hosts.yml config.json id_rsa.pub credentials.go aws/config docs/`) {
		if reason := Store(name, nil); reason != "" {
			t.Errorf("%s is %s", name, reason)
		}
	}
	if reason := Store("talk.key", []byte("PK\x03\x04")); reason != "" {
		t.Errorf("Keynote's slides are %s", reason)
	}
}

func TestStoreByContent(t *testing.T) {
	key := func(kind string) string { return "-----BEGIN " + kind + "-----\nAAAA\n-----END " + kind + "-----\n" }
	const private = "PRIVATE" + " KEY"
	for want, texts := range map[string][]string{
		reasonPrivateKey: {
			key(private), "\ufeff\r\n" + key("RSA "+private), key("PGP " + private + " BLOCK"), key("CERTIFICATE") + key(private),
			"Bag Attributes\n    localKeyID: 01\n" + key(private), "PuTTY-User-Key-File-3: ssh-ed25519\n",
			`{"type": "service_account", "private_key": "` + key(private),
		},
		reasonExport: {
			"name,url,username,password,note\r\n", `"url","username","password","httpRealm"`, "\ufeffTitle,URL,Username,Password,Notes,OTPAuth\n",
			"folder,favorite,type,name,login_uri,login_username,login_password\n", `"Account","Login Name","Password","Web Site"`,
			`{"encrypted": false, "items": [{"login": {"password": "a"}}]}`,
		},
		reasonCredentials: {"apiVersion: v1\nclusters:\n- name: a\nkind: Config\nusers:\n"},
		"": {
			"", key("CERTIFICATE"), key("PUBLIC KEY"), "const k = `\n" + key(private) + "`", "# Keys\n\n" + key(private),
			"name,email,password\n", "Give the url, username, password and port.\n", `{"items": [{"login": "a"}]}`,
		},
	} {
		for _, text := range texts {
			if got := Store("file.txt", []byte(text)); got != want {
				t.Errorf("%q: got %q, want %q", text, got, want)
			}
		}
	}
}
