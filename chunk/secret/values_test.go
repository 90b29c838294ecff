package secret

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

type maker func(*rand.Rand) string

func drawn(prefix, alphabet string, shortest, longest int) maker {
	return func(random *rand.Rand) string {
		return prefix + randomText(random, alphabet, shortest+random.IntN(longest-shortest+1))
	}
}

// madeUp is a password as people choose one: words, a mark and a number.
func madeUp(random *rand.Rand) string {
	word := func() string {
		return strings.Fields("Otter Maple Harbour Violet Tr0ut Winter Biscuit Falcon Lantern Pepper")[random.IntN(10)]
	}
	mark, number := randomText(random, "!@#$%&*", 1), fmt.Sprint(10+random.IntN(2020))
	return []string{word() + number + mark, word() + mark + number, word() + mark + word() + number, word() + number + mark + word()}[random.IntN(4)]
}

var makers = map[string]maker{
	"Django":      drawn("", "abcdefghijklmnopqrstuvwxyz0123456789!@#$%^&*(-_=+)", 50, 50),
	"Django 3":    drawn("django-insecure-", "abcdefghijklmnopqrstuvwxyz0123456789!@#$%^&*(-_=+)", 50, 50),
	"Rails":       drawn("", "0123456789abcdef", 32, 128),
	"base64":      drawn("", alphanumerics+"+/", 24, 88),
	"Bitwarden":   drawn("", alphanumerics+"!@#$%^&*", 14, 32),
	"1Password":   drawn("", alphanumerics+"!@.-_*", 16, 32),
	"punctuation": drawn("", alphanumerics+"!#$%&()*+,-./:;<=>?@[]^_{|}~", 16, 64),
	"people":      madeUp,
}

// leaks returns the lines in which a made value, put in the place of §, is not masked exactly.
func leaks(name, syntax string, draw maker, random *rand.Rand, times int) (lines []string) {
	for range times {
		value := draw(random)
		text := strings.Replace(syntax, "§", value, 1)
		if found := Find(name, text); Mask(text, found) != strings.Replace(syntax, "§", strings.Repeat("x", len(value)), 1) {
			lines = append(lines, mark(text, found))
		}
	}
	return lines
}

func TestQuotedValuesAreMaskedWhole(t *testing.T) {
	for kind, draw := range makers {
		random := rand.New(rand.NewPCG(6, 6))
		for _, syntax := range [][2]string{
			{"settings.py", "SECRET_KEY = '§'\n"},
			{"db.py", `connect(host=host, password="§", port=5432)`},
			{"main.go", `const dbPassword = "§"`},
			{"app.js", "const config = { clientSecret: '§', debug: true };"},
			{"wp-config.php", "define('DB_PASSWORD', '§');"},
			{"Db.java", `source.setPassword("§");`},
			{"app.json", `{"user": "app", "password": "§"}`},
			{"app.yml", "db:\n  password: '§'\n"},
			{"app.toml", `api_key = "§"`},
			{"run.sh", "export DB_PASSWORD='§'\n"},
			{"web.config", `<add key="SmtpPassword" value="§" />`},
			{"seed.sql", "CREATE USER app WITH PASSWORD '§';"},
			{"notes.md", "Password: `§`\n"},
		} {
			for _, line := range leaks(syntax[0], syntax[1], draw, random, 50) {
				t.Errorf("%s in %s: %s", kind, syntax[0], line)
			}
		}
	}
}

func TestBareValuesAreMaskedWhole(t *testing.T) {
	random, tried, missed := rand.New(rand.NewPCG(8, 8)), 0, []string(nil)
	for _, kind := range []string{"Django", "Rails", "base64", "Bitwarden", "people"} {
		for _, syntax := range [][2]string{
			{"app.properties", "db.password=§\n"},
			{"app.ini", "secret_key = §\n"},
			{"staff.csv", "name,password\nann,§\n"},
			{"notes.md", "Password: §\n"},
			{"notes.md", "The password is § for now.\n"},
		} {
			tried, missed = tried+40, append(missed, leaks(syntax[0], syntax[1], makers[kind], random, 40)...)
		}
	}
	if len(missed)*100 > tried { // without quotes, a last bracket may be the sentence's
		t.Errorf("%d of %d were not masked exactly: %q", len(missed), tried, missed)
	}
}

func TestChosenPasswordsAreMaskedNearACue(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for _, syntax := range [][2]string{
		{"chat.txt", "ann: what was the wifi again?\nbo: try § and tell me\n"},
		{"notes.md", "You can log in as the office with § until May."},
		{"notes.md", "§ is the new password."},
		{"群.txt", "密码已经换成§了"},
		{"proxy.cfg", "userlist staff auth ann:§ realm x\n"},
		{"mail.rs", `let c = Credentials::new(name, "§".into());`},
	} {
		for _, line := range leaks(syntax[0], syntax[1], madeUp, random, 200) {
			t.Errorf("%s: %s", syntax[0], line)
		}
	}
}
