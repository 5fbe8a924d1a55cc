package main

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// randomBooks returns the lines of two sides that share few amounts, names and numbers, so that
// every pass finds both matches and rivals.
func randomBooks(rng *rand.Rand, events int) (sides [2][]string) {
	pick := func(words ...string) string { return words[rng.IntN(len(words))] }
	for range events {
		account, day, number := rng.IntN(1+events/150), 1+rng.IntN(24), 1000+rng.IntN(2*events)
		name := pick("Alder", "Birch", "Cedar", "Damson", "Elder", "Fig", "") + pick(" Works", " Stores", "")
		add := func(side, day, cents int, reference, text string) {
			date, amount := fmt.Sprintf("2025-03-%02d", day), fmt.Sprintf("%.2f", float64(cents)/100)
			switch rng.IntN(60) {
			case 0:
				date = ""
			case 1:
				amount = ""
			}
			sides[side] = append(sides[side], fmt.Sprintf("A%d,%s,%s,%s,%s,%s", account, date, amount, reference, text, pick("card", "cash")))
		}
		total, many := 0, rng.IntN(8)/7
		for part := range 1 + rng.IntN(3)*rng.IntN(2) {
			cents := []int{2500 * (1 + rng.IntN(4)), rng.IntN(90000) - 9000}[rng.IntN(2)]
			add(many, day, cents, pick("", fmt.Sprint("INV-", number+part)), name)
			total += cents
		}
		for range []int{1, 1, 1, 1, 0, 2}[rng.IntN(6)] {
			quoted := pick("", "", fmt.Sprint("inv ", number), fmt.Sprint(number), fmt.Sprint("INV", number, " INV", number+1))
			add(1-many, day+rng.IntN(8), total+rng.IntN(12)/11, pick("", "", quoted), strings.ToUpper(name)+" "+quoted)
		}
	}
	return sides
}

const declaredPasses = `
left.path = "left.csv"
right.path = "right.csv"
[match]
by = "account"
tolerance = 0.01
pass = [
  { kind = "reference" },
  { kind = "mention", days = 6 },
  { kind = "batch", where = "method = 'card'", batch = ["date", "text"] },
  { kind = "amount", by = "method" },
  { kind = "batch" },
  { kind = "combination", days = 0, max_rows = 3, tolerance = 0 },
]
`

func booksTrial(t *testing.T, sides [2][]string) *trial {
	text := func(lines []string) []byte {
		return []byte(strings.Join(append([]string{"account,date,amount,reference,text,method"}, lines...), "\n") + "\n")
	}
	tr := newTrial(t, "tieout", map[string][]byte{"left.csv": text(sides[0]), "right.csv": text(sides[1]), "p.toml": []byte(declaredPasses)})
	tr.env = append(tr.env, "SOURCE_DATE_EPOCH=1")
	return tr.withStandIn()
}

func (r result) table(name string) (rows []map[string]string) {
	records := must(csv.NewReader(strings.NewReader(r["comparison_"+name+".csv"])).ReadAll())
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, column := range records[0] {
			row[column] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// tables returns the result's tables alone, since its reports quote the command line.
func (r result) tables() result {
	tables := maps.Clone(r)
	maps.DeleteFunc(tables, func(name, _ string) bool {
		return !strings.HasSuffix(name, ".csv") && name != "status" && name != "stderr"
	})
	var summary struct{ Match json.RawMessage }
	check(json.Unmarshal([]byte(r["comparison_summary.json"]), &summary))
	tables["match"] = string(summary.Match)
	return tables
}

func rational(text any) *big.Rat {
	value, _ := new(big.Rat).SetString(cmp.Or(text.(string), "0"))
	return value
}

// checkAccounts fails unless every row is in one match or open, and the statement is their sum. It
// returns what became of each row, in an order that owes nothing to the input's.
func (t *trial) checkAccounts(r result, sides [2][]string) (fates []string) {
	var stated map[string]any
	check(json.Unmarshal([]byte(r.tables()["match"]), &stated))
	sums, seen := map[string]*big.Rat{}, map[string]bool{}
	add := func(name string, amount *big.Rat) {
		sums[name] = new(big.Rat).Add(cmp.Or(sums[name], new(big.Rat)), amount)
	}
	enter := func(side string, row map[string]string, fate string) {
		if seen[side+row["row"]] {
			t.Fatalf("%s row %s is in the result twice", side, row["row"])
		}
		seen[side+row["row"]] = true
		add(side+"_total", rational(row["amount"]))
		fates = append(fates, strings.Join([]string{side, row["date"], row["amount"], row["reference"], row["text"], fate}, "|"))
	}
	differences := map[string]*big.Rat{}
	for _, row := range r.table("matches") {
		enter(row["side"], row, row["pass"])
		amount := rational(row["amount"])
		if row["side"] == "right" {
			amount.Neg(amount)
		}
		add("accepted_difference", amount)
		add("match "+row["match"], amount)
		differences["match "+row["match"]] = rational(row["difference"])
	}
	for match, difference := range differences {
		if difference.Cmp(sums[match]) != 0 || new(big.Rat).Abs(difference).Cmp(big.NewRat(1, 100)) > 0 {
			t.Errorf("%s has a difference of %s, and its rows of %s", match, difference, sums[match])
		}
	}
	for _, side := range []string{"left", "right"} {
		for _, row := range r.table("open_" + side) {
			enter(side, row, row["reason"])
			add("open_"+side+"_amount", rational(row["amount"]))
		}
	}
	if len(seen) != len(sides[0])+len(sides[1]) {
		t.Errorf("%d rows are matched or open, of %d", len(seen), len(sides[0])+len(sides[1]))
	}
	for _, name := range []string{"left_total", "right_total", "open_left_amount", "open_right_amount", "accepted_difference"} {
		if sum := cmp.Or(sums[name], new(big.Rat)); sum.Cmp(rational(stated[name])) != 0 {
			t.Errorf("%s is %s, but the rows add up to %s", name, stated[name], sum.FloatString(2))
		}
	}
	suggested := map[string]int{}
	for _, row := range r.table("suggestions") {
		if suggested[row["item"]]++; suggested[row["item"]] > 3 {
			t.Errorf("%s is in over three suggestions", row["item"])
		}
	}
	slices.Sort(fates)
	return fates
}

func TestMatchAccountsForEveryRowHoweverItRuns(t *testing.T) {
	for seed := range 12 {
		line := []string{
			"match left.csv right.csv --by account", "run p.toml", "match left.csv right.csv --days 3 --tolerance 0.01",
		}[seed%3] + " --output-dir out"
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			rng := rand.New(rand.NewPCG(uint64(seed), 13))
			sides := randomBooks(rng, []int{4, 60, 400, 1500}[seed/3])
			tr := booksTrial(t, sides)
			args := strings.Fields(line)
			first := tr.run(append(args, "--workers=1")...)
			tr.expect(first, "0", "")
			fates := tr.checkAccounts(first, sides)
			for _, flags := range [][]string{{"--workers=5", "--memory=64MB"}, randomCut(rng, 40*len(sides[0]))} {
				tr.same(flags, tr.run(append(args, flags...)...).tables(), first.tables())
			}

			for _, lines := range sides {
				rng.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
			}
			if seed%3 == 1 {
				return // rows that are alike but for their method take turns by their order
			}
			tr = booksTrial(t, sides)
			if shuffled := tr.checkAccounts(tr.run(args...), sides); !slices.Equal(shuffled, fates) {
				t.Errorf("in another order, these rows end otherwise: %q", slices.DeleteFunc(shuffled, func(fate string) bool {
					_, found := slices.BinarySearch(fates, fate)
					return found
				}))
			}
		})
	}
}

func TestStagesCarryForwardAndDecide(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 13))
	tr := booksTrial(t, randomBooks(rng, 400))
	march := tr.run("match", "left.csv", "right.csv", "--by=account", "--output-dir=out")
	tr = booksTrial(t, randomBooks(rng, 400))
	check(os.Mkdir(filepath.Join(tr.dir, "march"), 0o777))
	for name, text := range march {
		check(os.WriteFile(filepath.Join(tr.dir, "march", name), []byte(text), 0o666))
	}
	decide := func(items ...string) {
		check(os.WriteFile(filepath.Join(tr.dir, "decisions.csv"), []byte("match,item,note\nx,"+strings.Join(items, ",agreed\nx,")+",\n"), 0o666))
	}
	suggestions := march.table("suggestions")
	decide(suggestions[0]["item"], suggestions[1]["item"])
	args := strings.Fields("match left.csv right.csv --by account --carry-forward march --decisions decisions.csv --output-dir out")
	local := tr.run(args...)
	tr.expect(local, "0", "")
	if !strings.Contains(local["comparison_matches.csv"], ",decision,") {
		t.Error("the decision made no match")
	}
	tr.same(args, tr.run(append(args, randomCut(rng, 20_000)...)...).tables(), local.tables())

	decide(suggestions[0]["item"], "R000000000000")
	tr.expect(tr.agree(strings.Join(args, " "), randomCut(rng, 20_000)...), "1", "row 3: neither side has the item R000000000000")
}

func TestAGroupTooLargeIsRefused(t *testing.T) {
	lines := slices.Repeat([]string{"A1,2025-03-01,5,,,card"}, 60_000)
	tr := booksTrial(t, [2][]string{lines, lines})
	got := tr.run("match", "left.csv", "right.csv", "--by=account", "--memory=64MB", "--output-dir=out")
	tr.expect(got, "77", `the 120000 rows of the group ["A1"] must be in memory together to be matched, and do not fit; divide them`)
	tr.expect(got, "77", "--memory 128MB")
	tr.expect(tr.run("match", "left.csv", "right.csv", "--by=account", "--memory=128MB", "--exit-code"), "0", "")
}
