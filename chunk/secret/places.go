package secret

import "strings"

// Parts of patterns: an argument of a command, a string in code, and the options before the one that counts.
const (
	shellWord = `(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'\x60;|<-][^\s"'\x60;|<]*))`
	stringArg = `(?:"([^"\n]+)"|'([^'\n]+)')`
	otherArg  = `(?:"[^"\n]*"|'[^'\n]*'|[\w.$]+)`
	options   = `(?: [^\n|;]*?)? `
)

// places are where a password stands with no name beside it.
var places = []*pattern{
	{Name: rulePassword, Keywords: []string{"://"}, needs: "@", accept: isPassword,
		Pattern: `://[^\s:/?#"'<>\[]*:(?:([^\s/"<>]+)|([^\s"'<>@\d/][^\s"'<>@]*))@[\w\[$%{]`},
	{Name: rulePassword, Keywords: []string{"@tcp(", "@unix(", "jdbc:oracle:", "sqlplus "}, accept: isPassword,
		Pattern: `\w:([^\s"'\x60:]+)@(?:tcp|unix)\(|(?:jdbc:oracle:\w+:|sqlplus (?:-\w+ )*)\w+/([^\s"'@]+)@`},
	{Name: ruleToken, Keywords: []string{"://"}, needs: "@", accept: isToken, Pattern: `https?://([\w-]{20,})(?::[\w-]*)?@`},
	{Name: ruleToken, Keywords: []string{"bearer ", "basic "}, accept: isToken, Pattern: `\b(?:Bearer|Basic) ([\w.~+/-]{11,}[\w=]=?)`},
	{Name: ruleToken, Keywords: []string{"sig=", "signature="}, accept: isToken, Pattern: `[?&;](?:sig|(?:X-\w+-)?Signature)=([\w%+/=~-]{20,})`},
	{Name: rulePassword, Keywords: []string{"mysql", "mariadb"}, needs: " -p", accept: isPassword, Pattern: `\b(?:mysql|mariadb)[\w-]*` + options + `-p` + shellWord},
	{Name: rulePassword, Keywords: []string{"sshpass", " login ", "mongo", "redis-cli", "sqlcmd"}, needs: " -", accept: isPassword,
		Pattern: `\b(?:sshpass -p ?|(?:(?:docker|podman|registry|az|oc|cf) login|mongo(?:sh|dump|restore|export|import))` + options + `-p |redis-cli` + options + `-a |sqlcmd` + options + `-P )` + shellWord},
	{Name: rulePassword, Keywords: []string{"chpasswd", "htpasswd", " pass:", "securestring", "/user:"}, accept: isPassword,
		Pattern: `:([^\s"':]+)["']? *\| *(?:sudo )?chpasswd|\bhtpasswd -\w*b\w* (?:\S+ )?\S+ ` + shellWord + `$|-pass(?:in|out|word)? pass:` + shellWord +
			`|ConvertTo-SecureString (?:-String )?` + stringArg + `|\bnet use .*/user:\S+ ([^\s/*]\S*)`},
	{Name: "telegram-bot-api-token", Keywords: []string{":aa"}, accept: isRandom, Pattern: `(\d{8,12}:AA[\w-]{33})`},
	{Name: ruleToken, Keywords: []string{"cookie:"}, accept: isToken, Pattern: `(?i)\b\w*(?:session|sess|sid)\w*=([^\s;"']+)`},
	{Name: rulePassword, Keywords: []string{"-u ", "--user"}, needs: ":", accept: isCurlPassword,
		Pattern: `(?:\bcurl` + options + `|^\s+)(?:-u|--user)[ =](?:"[^\s:"]+:([^"\n]+)"|'[^\s:']+:([^'\n]+)'|[^\s:"']+:([^\s"'\x60]+))`},
	{Name: rulePassword, Keywords: []string{"identified "}, accept: isPassword, Pattern: `(?:\bIDENTIFIED (?:WITH \w+ )?BY |\b(?:(?:create|alter) user|grant) .* identified (?:with \w+ )?by )` + stringArg},
	{Name: "password-hash", Keywords: []string{"$2a$", "$2b$", "$2y$", "$1$", "$5$", "$6$", "$y$", "$apr1$", "$argon2"}, accept: isRandom,
		Pattern: `\$(?:2[aby]|[156y]|apr1|argon2\w+)\$(?:[\w=,./+]+\$)+([\w./+]{22,})`},
	{Name: ruleToken, Keywords: []string{"webhook"}, needs: "/", accept: isToken, Pattern: `://[^\s"'<>]*/(?i:(?:incoming)?webhooks?)/(?:\d+/)?([\w/-]{24,})`},
	{Name: rulePassword, Keywords: []string{"login(", "auth(", "auth=(", "auth = (", "authenticate(", "authentication(", "credential(", "credentials(", "userpassword("}, accept: isPassword,
		Pattern: `(?i)(?:\b(?:login|authenticate|auth ?= ?)|(?:basic|digest)_?auth|passwordauthentication|(?:network|password|plain|basic|aws)credentials?|userpassword)\(` + otherArg + `, ?` + stringArg},
	{Name: rulePassword, Keywords: []string{"getconnection(", "plainauth(", "mysql"}, needs: "(", accept: isPassword,
		Pattern: `(?:getConnection|PlainAuth|mysqli?_connect|new mysqli)\(` + otherArg + `, ?` + otherArg + `, ?` + stringArg},
}

func isPassword(value string) bool { return label{rule: rulePassword}.admits(value) }

func isToken(value string) bool { return label{rule: ruleToken, proof: randomValue}.admits(value) }

// isCurlPassword leaves the user and group that docker takes in the same way.
func isCurlPassword(value string) bool {
	return isPassword(value) && !(isDigits(value) && len(value) <= 5) && !strings.HasPrefix(value, "$(")
}
