package secret

import (
	"path"
	"strings"

	"github.com/ibid-wiki/ibid/internal/lazy"
)

// format says how a file writes a value.
type format int

const (
	prose    format = iota // a bare word is most likely a word
	code                   // a bare word is a variable
	settings               // a bare word is a value
	table                  // as settings, in rows of cells
)

var (
	codeExtensions = set(`.go .py .pyi .pyx .js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .java .kt .kts .scala .groovy .gradle
		.c .h .cc .cpp .cxx .hpp .hh .m .mm .cs .fs .vb .rs .swift .dart .zig .rb .rake .php .pl .pm .lua .r .jl .ex .exs .erl .hs
		.ps1 .clj .sql .tf .hcl .bicep .nix .proto .graphql .prisma .s .ipynb`)
	settingsExtensions = set(`.yml .yaml .json .jsonc .json5 .jsonl .toml .ini .cfg .cnf .conf .config .properties .env .xml .plist
		.sh .bash .zsh .fish .ksh .bat .cmd .mk .service .dockerfile .http .j2 .tpl .nmconnection`)
	settingsNames = set(`dockerfile containerfile makefile procfile config`)
)

func formatOf(name string) format {
	name = strings.ToLower(path.Base(name))
	for _, suffix := range []string{".example", ".sample", ".template", ".dist", ".bak", ".old", ".orig"} {
		name = strings.TrimSuffix(name, suffix)
	}
	stem, _, _ := strings.Cut(name, ".")
	switch ext := path.Ext(name); {
	case codeExtensions[ext]:
		return code
	case ext == ".csv" || ext == ".tsv":
		return table
	case settingsExtensions[ext] || ext == name || settingsNames[stem] && ext != ".md" && ext != ".txt" && ext != ".rst":
		return settings
	}
	return prose
}

var translationPath = lazy.Regexp(`(?i)(?:^|/)(?:locales?|i18n|l10n|lang|translations?|values-[\w-]+)/|(?:^|/)messages\w*\.\w+$|\.(?:po|resx|strings|arb|xlf)$`)

// set is lex.Set for words that may hold a slash, as paths do.
func set(words string) map[string]bool {
	m := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		m[word] = true
	}
	return m
}
