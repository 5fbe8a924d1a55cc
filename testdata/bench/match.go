package main

import (
	"bufio"
	"cmp"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"time"
)

// A reconciliation is a cash book and its bank statement, with what belongs together.
type reconciliation [2][]posting

// A posting is an entry in its place in a file.
type posting struct {
	entry
	account int
	payment int // numbered through all accounts
}

// raceMatch runs tieout match against the two joins that are the usual way to do it in SQL.
func (b *bench) raceMatch(c benchmark) (string, error) {
	r := newReconciliation(c.job.rows)
	folder := filepath.Join(b.cache, fmt.Sprintf("payables-%d-%d", c.job.rows, revision))
	if err := cached(folder, r.write); err != nil {
		return "", err
	}
	files := r.paths(folder)
	size, err := warm(files[:]...)
	if err != nil {
		return "", err
	}
	tieout := &entrant{
		name: "tieout", check: r.checkMatch,
		command: []string{b.tieout, "match", files[left], files[right], "--by", "account", "--output-dir", "out", "--json"},
	}
	fmt.Printf("  %d rows on the left, %.0f MB in all\n  $ %s\n", len(r[left]), float64(size)/1e6, tieout.commandLine())
	var peers []*entrant
	if !b.alone && b.duckdb().path != "" {
		peers = append(peers, &entrant{
			name: "duckdb", note: "only two joins of single rows", check: r.checkJoins,
			command: duckdbCommand(b.duckdb().path, fmt.Sprintf(matchSQL, sqlString(files[left]), sqlString(files[right]))),
		})
	}
	return b.raceEntrants(tieout, peers, "")
}

// matchSQL joins on reference and amount, then on amount and the nearest date within five days. Like
// tieout, it uses no row twice and writes every row, matched or open.
const matchSQL = `COPY (
	WITH l AS MATERIALIZED (SELECT 1 + row_number() OVER () AS a, * FROM read_csv(%s, types = {amount: 'DECIMAL(18,2)', reference: 'TEXT'})),
	r AS MATERIALIZED (SELECT 1 + row_number() OVER () AS b, * FROM read_csv(%s, types = {amount: 'DECIMAL(18,2)', reference: 'TEXT'})),
	by_reference AS MATERIALIZED (
		SELECT a, b, abs(l.date - r.date) AS gap FROM l JOIN r USING (account, amount, reference)
		QUALIFY row_number() OVER (PARTITION BY a ORDER BY gap, b) = 1 AND row_number() OVER (PARTITION BY b ORDER BY gap, a) = 1),
	by_amount AS (
		SELECT a, b, abs(x.date - y.date) AS gap
		FROM (FROM l ANTI JOIN by_reference USING (a)) x JOIN (FROM r ANTI JOIN by_reference USING (b)) y USING (account, amount)
		WHERE gap <= 5
		QUALIFY row_number() OVER (PARTITION BY a ORDER BY gap, b) = 1 AND row_number() OVER (PARTITION BY b ORDER BY gap, a) = 1)
	FROM l LEFT JOIN (FROM by_reference UNION ALL FROM by_amount) USING (a) FULL JOIN r USING (b)
) TO 'joined.csv';`

// newReconciliation adds whole accounts until the two sides together have enough rows.
func newReconciliation(rows int) (r reconciliation) {
	for account, numbered := 1, 0; len(r[left])+len(r[right]) < rows; account++ {
		payments, order := payables(account), rand.New(newRNG(streamOrder, account))
		for side := range r {
			var postings []posting
			for i, p := range payments {
				for _, e := range p[side] {
					if 0 <= e.day && e.day < quarterDays {
						postings = append(postings, posting{e, account, numbered + i})
					}
				}
			}
			// Within a day, the order tells nothing.
			order.Shuffle(len(postings), func(i, j int) { postings[i], postings[j] = postings[j], postings[i] })
			slices.SortStableFunc(postings, func(a, b posting) int { return cmp.Compare(a.day, b.day) })
			r[side] = append(r[side], postings...)
		}
		numbered += len(payments)
	}
	return r
}

func (reconciliation) paths(folder string) [2]string {
	return [2]string{filepath.Join(folder, "ledger.csv"), filepath.Join(folder, "bank.csv")}
}

func (r reconciliation) write(folder string) error {
	monday := time.Date(2025, time.March, 31, 0, 0, 0, 0, time.UTC)
	for side, path := range r.paths(folder) {
		err := writing(path, func(w *bufio.Writer) error {
			_, _ = fmt.Fprintln(w, "date,amount,reference,text,account")
			for _, p := range r[side] {
				_, _ = fmt.Fprintf(w, "%s,%s,%s,%s,A%05d\n", monday.AddDate(0, 0, p.day).Format(time.DateOnly), appendCents(nil, p.cents), p.reference, p.text, p.account)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
