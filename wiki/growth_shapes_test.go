package wiki

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

// shape is a kind of input that can be made at any size.
type shape struct {
	name string
	// n is the smaller of the two sizes that the benchmark takes.
	n     int
	files func(n int) map[string]string
}

// clerk makes up the values of an export, the same ones on each run.
type clerk struct{ *rand.Rand }

func (v clerk) pick(choices string) string {
	words := strings.Split(choices, ",")
	return words[v.IntN(len(words))]
}

// spelled returns a capitalised word of its own for each number.
func spelled(i int) string {
	const consonants, vowels = "bdfgklmnprstvz", "aeiou"
	var word []byte
	for ; i > 0 || len(word) < 6; i /= len(consonants) * len(vowels) {
		word = append(word, consonants[i%len(consonants)], vowels[i/len(consonants)%len(vowels)])
	}
	return strings.ToUpper(string(word[:1])) + string(word[1:]) + "n"
}

// person draws from 40 first names and 2,000 surnames.
func (v clerk) person() string {
	return v.pick("Ana,Ben,Carla,Dev,Elena,Farid,Greta,Hugo,Ines,Jon,Kira,Liam,Mona,Nils,Olga,Pavel,Rosa,Sam,Tara,Uma,"+
		"Vera,Wim,Yara,Zoe,Aaron,Bea,Colin,Dora,Emil,Fay,Gus,Hana,Ivo,Jana,Karl,Lena,Milo,Nora,Otto,Pia") + " " + spelled(v.IntN(2000))
}

func (v clerk) city() string {
	return v.pick("Leeds,Porto,Lyon,Graz,Turin,Malmö,Ghent,Cork,Bergen,Krakow,New York,San Diego")
}

func (v clerk) day() string {
	return time.Date(2022, 1, 1+v.IntN(1000), 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

func (v clerk) amount() string { return fmt.Sprintf("%d.%02d", v.IntN(5000), v.IntN(100)) }

var orderColumns = []string{"order_id", "date", "customer", "email", "city", "product", "quantity", "amount", "status"}

// order is a row under orderColumns.
func (v clerk) order(i int) []string {
	name := v.person()
	return []string{
		fmt.Sprintf("ORD-%06d", i), v.day(), name, strings.ToLower(strings.ReplaceAll(name, " ", ".")) + "@example.com", v.city(),
		v.pick("Desk lamp,Office chair,Monitor arm,Cable tray,Standing desk,Whiteboard"), fmt.Sprint(1 + v.IntN(20)), v.amount(),
		v.pick("paid,shipped,refunded,pending"),
	}
}

// oneFile makes a file of n items between a head and a tail.
func oneFile(name, head, tail string, item func(v clerk, i int) string) func(int) map[string]string {
	return func(n int) map[string]string {
		var text strings.Builder
		v := clerk{rand.New(rand.NewPCG(1, 2))}
		for i := range n {
			text.WriteString(item(v, i))
		}
		return map[string]string{name: head + text.String() + tail}
	}
}

// declarations makes a file of code in which each item has a name, %[1]s, may use the one before, %[2]s, and has a number, %[3]d.
func declarations(name, head, tail, item string) func(int) map[string]string {
	return oneFile(name, head, tail, func(_ clerk, i int) string { return fmt.Sprintf(item, spelled(i+1), spelled(i), i) })
}

// manyFiles makes n files of one item each.
func manyFiles(name string, item func(v clerk, i int) string) func(int) map[string]string {
	return func(n int) map[string]string {
		files, v := map[string]string{}, clerk{rand.New(rand.NewPCG(1, 2))}
		for i := range n {
			files[fmt.Sprintf(name, i)] = item(v, i)
		}
		return files
	}
}

func delivery(v clerk, i int) string {
	return fmt.Sprintf("Harlow Mills shipped order %d to %s on %s for $%s.", i, v.city(), v.day(), v.amount())
}

var ordersCSV = oneFile("orders.csv", strings.Join(orderColumns, ",")+"\n", "", func(v clerk, i int) string { return strings.Join(v.order(i), ",") + "\n" })

// salesCSV has short rows, in which one vendor is always named and each customer about ten times.
func salesCSV(n int) map[string]string {
	return oneFile("sales.csv", "id,vendor,customer,date,amount\n", "", func(v clerk, i int) string {
		return fmt.Sprintf("%d,Harlow Mills,Greta %s,%s,$%s\n", i, spelled(v.IntN(n/10)), v.day(), v.amount())
	})(n)
}

var readingsCSV = oneFile("readings.csv", "second,date,level,flow\n", "", func(v clerk, i int) string {
	return fmt.Sprintf("%d,%s,%s,%s\n", i, v.day(), v.amount(), v.amount())
})

// wideCSV has 100 rows of n columns. Each value is its column's name with the row's number after it.
func wideCSV(n int) map[string]string {
	var text strings.Builder
	for row := range 101 {
		cells := make([]string, n)
		for i := range cells {
			cells[i] = strings.TrimSuffix(fmt.Sprintf("m%d-%d", i, row), "-0")
		}
		text.WriteString(strings.Join(cells, ",") + "\n")
	}
	return map[string]string{"wide.csv": text.String()}
}

// apps makes n packages that each import a folder of their own called util.
func apps(n int) map[string]string {
	files := map[string]string{}
	for i := range n {
		files[fmt.Sprintf("app%d/util/help.py", i)] = "class Helper:\n    \"\"\"Helps.\"\"\"\n"
		files[fmt.Sprintf("app%d/main.py", i)] = fmt.Sprintf("from %s import Helper\n\nclass Main(Helper):\n    port = 80\n", []string{".util", fmt.Sprintf("app%d.util", i)}[i%2])
	}
	return files
}

var shapes = []shape{
	{"Go types", 1000, declarations("api/types.go", "package api\n\n", "",
		"// %[1]s is record %[3]d of the schema.\ntype %[1]s struct {\n\tID int\n\tPrev *%[2]s\n}\n\n// Valid reports whether it has an id.\nfunc (r *%[1]s) Valid() bool { return r.ID > 0 }\n\n")},
	{"Go enums", 1000, declarations("api/enums.go", "package api\n\n", "",
		"// %[1]s is a state.\ntype %[1]s int\n\nconst (\n\t%[1]sOff %[1]s = iota\n\t%[1]sOn\n)\n\n// New%[1]s converts a state.\nfunc New%[1]s(from %[2]s) %[1]s { return %[3]d }\n\n")},
	{"TypeScript types", 1000, declarations("api/types.ts", "", "",
		"/** Record %[3]d of the schema. */\nexport interface %[1]s {\n  id: number;\n  prev?: %[2]s;\n}\n\n")},
	{"TypeScript namespaces", 1000, declarations("api/spaces.ts", "", "",
		"export namespace %[1]s {\n  /** The options of call %[3]d. */\n  export interface Options {\n    prev?: %[2]s.Options;\n  }\n}\n\n")},
	{"Python classes", 1000, declarations("api/models.py", "", "",
		"class %[1]s(%[2]s):\n    \"\"\"Record %[3]d of the schema.\"\"\"\n\n    class Meta:\n        table = 1\n\n    def valid(self):\n        return self.id > 0\n\n\n")},
	{"Java classes", 1000, declarations("api/Schema.java", "package api;\n\npublic class Schema {\n", "}\n",
		"  /** Record %[3]d of the schema. */\n  public static class %[1]s {\n    public %[2]s prev;\n    public static class Builder {\n      public %[1]s build() { return null; }\n    }\n  }\n\n")},
	{"Rust structs", 1000, declarations("api/types.rs", "", "",
		"/// Record %[3]d of the schema.\npub struct %[1]s {\n    pub prev: Box<%[2]s>,\n}\n\nimpl %[1]s {\n    pub fn valid(&self) -> bool { true }\n}\n\n")},
	{"C++ classes", 1000, declarations("api/types.hpp", "namespace api {\n", "}\n",
		"// Record %[3]d of the schema.\nclass %[1]s {\n public:\n  bool valid() const;\n  %[2]s* prev;\n};\n\nbool %[1]s::valid() const { return true; }\n\n")},
	{"SQL tables", 1000, declarations("db/schema.sql", "", "",
		"-- Record %[3]d of the schema.\nCREATE TABLE %[1]s (\n  id integer PRIMARY KEY,\n  prev integer REFERENCES %[2]s (id)\n);\n\n")},
	{"methods of one type", 4000, declarations("api/client.go", "package api\n\n// Client calls the service.\ntype Client struct{}\n\n", "",
		"// %[1]s makes call %[3]d.\nfunc (c *Client) %[1]s() error { return c.%[2]s() }\n\n")},
	{"functions", 4000, declarations("api/calls.js", "", "",
		"/** Makes call %[3]d. */\nfunction call%[1]s(x) { return call%[2]s(x); }\nmodule.exports.call%[1]s = call%[1]s;\n\n")},
	{"constants", 8000, declarations("api/codes.go", "package api\n\n// Code is a status.\ntype Code int\n\nconst (\n", ")\n",
		"\t%[1]s Code = %[3]d // comes after %[2]s\n")},
	{"files of one package", 500, manyFiles("api/t%d.go", func(_ clerk, i int) string {
		return fmt.Sprintf("package api\n\n// %[1]s is a record.\ntype %[1]s struct {\n\tPrev *%[2]s\n\tBase *%[3]s\n}\n", spelled(i+1), spelled(i), spelled(1))
	})},
	{"folders of one name", 200, apps},
	{"overloads", 2000, declarations("api/visitor.cpp", "", "", "// Visits node %[3]d.\nvoid Visitor::visit(%[1]s& node, %[2]s* parent) {}\n\n")},
	{"CSV of orders", 12_000, ordersCSV},
	{"CSV of sales", 12_000, salesCSV},
	{"CSV of many columns", 500, wideCSV},
	{"markdown table", 6000, oneFile("orders.md", "# Orders\n\n| "+strings.Join(orderColumns, " | ")+" |\n"+strings.Repeat("|---", len(orderColumns))+"|\n", "",
		func(v clerk, i int) string { return "| " + strings.Join(v.order(i), " | ") + " |\n" })},
	{"HTML table", 6000, oneFile("orders.html", "<html><title>Orders</title><body><table><tr><th>"+strings.Join(orderColumns, "<th>")+"\n", "</table></body></html>",
		func(v clerk, i int) string { return "<tr><td>" + strings.Join(v.order(i), "<td>") + "\n" })},
	{"log", 6000, oneFile("server.log", "", "", func(v clerk, i int) string {
		return fmt.Sprintf("%s %s Request %08x for /orders/%d finished with status %s in %d ms.\n", time.Unix(1.7e9+int64(i), 0).UTC().Format(time.RFC3339),
			v.pick("INFO,INFO,INFO,WARN,ERROR"), v.Uint32(), v.IntN(9000), v.pick("200,200,404,500"), v.IntN(900))
	})},
	{"like sentences", 6000, oneFile("deliveries.md", "# Deliveries\n\n", "", func(v clerk, i int) string { return delivery(v, i) + "\n\n" })},
	{"like notes", 500, manyFiles("note-%d.md", func(v clerk, i int) string {
		return fmt.Sprintf("# Depot report %d\n\n%s The fee is $%s. %s signed for it at the gate.\n", i, delivery(v, i), v.amount(), v.person())
	})},
	{"one line", 6000, oneFile("deliveries.txt", "", "", func(v clerk, i int) string { return delivery(v, i) + " " })},
	{"list", 6000, oneFile("staff.md", "# Staff\n\nThese people have keys:\n\n", "", func(v clerk, _ int) string {
		return fmt.Sprintf("- %s, of %s, since %s\n", v.person(), v.city(), v.day())
	})},
	{"glossary", 1000, oneFile("glossary.md", "# Glossary\n\n", "", func(v clerk, i int) string {
		return fmt.Sprintf("## %[1]s\n\n%[1]s is a village near %[2]s. %[1]s trades with [[%[3]s]].\n\n", spelled(i+1), v.city(), spelled(i))
	})},
	{"chapters", 400, oneFile("minutes.md", "# Minutes\n\n", "", func(v clerk, i int) string {
		return fmt.Sprintf("## Meeting %d\n\n%s", i, strings.Repeat(fmt.Sprintf("The board heard %s on the depot in %s, and thanked %s for the report.\n\n", v.person(), v.city(), spelled(i)), 20))
	})},
	{"JSON array", 6000, oneFile("orders.json", "[", "{}]", func(v clerk, i int) string {
		return fmt.Sprintf(`{"id":%d,"customer":%q,"city":%q,"date":%q,"amount":%s},`, i, v.person(), v.city(), v.day(), v.amount())
	})},
}
