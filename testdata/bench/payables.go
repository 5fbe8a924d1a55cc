package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// An account covers a quarter whose day 0 is a Monday. Payments start before it and clear after it,
// so both ends leave rows whose partner is missing.
const quarterDays, leadDays = 91, 42

// An entry is a row of a cash book or of a bank statement.
type entry struct {
	day, cents      int
	reference, text string
}

// A payment is the entries of each side that belong together.
type payment [2][]entry

type supplier struct{ name, atBank string }

// A cashBook makes one account's payments, which come to about 1,000 rows.
type cashBook struct {
	*rand.Rand
	suppliers                            []supplier
	lastCheque, lastVoucher, chequeStyle int
	payments                             []payment
}

func payables(account int) []payment {
	b := cashBook{Rand: rand.New(newRNG(streamCells, account))}
	b.lastCheque, b.lastVoucher, b.chequeStyle = b.between(1000, 8000), b.between(10_000, 80_000), b.weighted(4, 3, 3)
	b.inventSuppliers(80)
	for _, s := range b.suppliers[:16] {
		b.addDirectDebits(s)
	}
	b.addPaymentRuns()
	days := make([]int, 490)
	for i := range days {
		days[i] = bankingDay(b.between(-leadDays, quarterDays-1))
	}
	slices.Sort(days)
	for _, day := range days {
		b.addBill(day, b.suppliers[len(b.suppliers)-1-int(64*math.Pow(b.Float64(), 1.5))])
	}
	return b.payments
}

// inventSuppliers gives one in twelve the first word of another. A bank often cuts a name short,
// and sometimes shows one that the books never use.
func (b *cashBook) inventSuppliers(count int) {
	starts := strings.Fields("Bram Cald Dorv Elst Fenw Galt Harv Isk Jorv Kelm Lunt Marv Norl Orv Pelt Quen Rask Selv Torm Ulv Varn Wex")
	ends := strings.Fields("adell ovane ithen umbra oquist errow ixby undale avick olmer enna ysse ardine ofrey")
	trades := strings.Fields("Joinery Logistics Dental Foods Print Motors Electrical Textiles Plumbing Media Roofing Catering")
	word := ""
	for i, n := range b.Perm(len(starts) * len(ends))[:count] {
		if i%12 != 11 {
			word = starts[n/len(ends)] + ends[n%len(ends)]
		}
		trade := oneOf(b, trades...)
		name := word + " " + trade + oneOf(b, " Ltd", " Ltd", " Limited", " & Co", " LLP", " Group", "")
		spellings := []string{name, name[:min(18, len(name))], name[:10], word + trade, word[:1] + trade[:1] + " Trading", oneOf(b, starts...) + "co Holdings"}
		b.suppliers = append(b.suppliers, supplier{name, strings.ToUpper(strings.TrimSpace(spellings[b.weighted(40, 30, 10, 5, 7, 8)]))})
	}
}

func (b *cashBook) addDirectDebits(s supplier) {
	cents, step, mandate := b.amount(), oneOf(b, 7, 7, 14, 30, 30, 30), fmt.Sprintf("DD%06d", b.IntN(1e6))
	booked := oneOf(b, mandate, "", "")
	for day := -b.between(1, step); day < quarterDays; day += step {
		var p payment
		if b.chance(0.96) {
			p[left] = []entry{{day, cents, booked, s.name}}
		}
		if b.chance(0.97) {
			p[right] = []entry{{bankingDay(day + oneOf(b, 0, 0, 1, 2)), cents, mandate, "DIRECT DEBIT " + s.atBank}}
		}
		b.payments = append(b.payments, p)
	}
}

// addPaymentRuns pays several suppliers each week with one debit.
func (b *cashBook) addPaymentRuns() {
	const quoted, vouchers = 0, 2 // between them, only the books name the run
	style := b.weighted(4, 3, 3)
	for day, week := b.between(-7, -3), 2509; day < quarterDays; day, week = day+7, week+1 {
		run, total := fmt.Sprint("RUN", week), 0
		var bills []entry
		for _, i := range b.Perm(len(b.suppliers))[:b.between(3, 18)] {
			bill := entry{day, b.amount(), run, b.suppliers[i].name}
			if style == vouchers {
				bill.reference = b.voucher()
			}
			bills, total = append(bills, bill), total+bill.cents
		}
		if style != quoted {
			run = fmt.Sprint(len(bills), " ITEMS")
		}
		b.add(bills, entry{bankingDay(day + b.IntN(3)), total, "", "BULK PAYMENT " + run})
	}
}

// What becomes of a bill.
const (
	byCheque = iota
	byTransfer
	withAnotherBill
	voided
	returned
	miskeyed
	postedTwice
	neverCashed
	notBooked
	bankCharge
)

func (b *cashBook) addBill(day int, s supplier) {
	story, cents, pay := b.weighted(36, 43, 4, 2, 2, 2, 1, 3, 3, 4), b.amount(), b.transfer
	if story == byCheque || story == voided || story == neverCashed || story == miskeyed && b.chance(0.5) {
		pay = b.cheque
	}
	bill, debit := pay(day, cents, s)
	later := bankingDay(debit.day + b.between(1, 4))
	switch story {
	case byCheque, byTransfer:
		b.add([]entry{bill}, debit)
	case withAnotherBill:
		other := entry{day, b.amount(), b.voucher(), s.name}
		debit.cents += other.cents
		b.add([]entry{bill, other}, debit)
	case voided:
		b.add([]entry{bill, {later, -cents, bill.reference, "Void " + s.name}})
		bill, debit = b.cheque(later, cents, s)
		b.add([]entry{bill}, debit)
	case returned:
		b.add([]entry{bill}, debit)
		b.add([]entry{{later + b.IntN(7), -cents, bill.reference, "Returned " + s.name}}, entry{later, -cents, "", "RETURNED PAYMENT " + s.atBank})
	case miskeyed:
		bill.cents += oneOf(b, -900, -90, -18, 9, 27, 63)
		b.add([]entry{bill}, debit)
	case postedTwice:
		b.add([]entry{bill, {later, cents, bill.reference, s.name}}, debit)
	case neverCashed:
		b.add([]entry{bill})
	case notBooked:
		b.add(nil, debit)
	case bankCharge:
		b.add(nil, entry{day, -oneOf(b, 650, 1500, 2500, 10_000), "", "BANK CHARGES"})
	}
}

func (b *cashBook) cheque(day, cents int, s supplier) (bill, debit entry) {
	b.lastCheque++
	number := fmt.Sprintf("%06d", b.lastCheque)
	shown := [][2]string{{number, "CHEQUE"}, {strconv.Itoa(b.lastCheque), "CHEQUE"}, {"", "CHEQUE " + number}}[b.chequeStyle]
	if b.chance(0.06) {
		shown = [2]string{"", "CHEQUE PAID AT COUNTER"}
	}
	return entry{day, cents, number, s.name}, entry{bankingDay(day + 2 + int(math.Round(9*b.ExpFloat64()))), cents, shown[0], shown[1]}
}

func (b *cashBook) transfer(day, cents int, s supplier) (bill, debit entry) {
	voucher, text := b.voucher(), "TRANSFER TO "+s.atBank
	shown := [][2]string{{voucher, text}, {"", text + " " + voucher}, {"", text}, {fmt.Sprintf("FT%08d", b.IntN(1e8)), text}}[b.weighted(20, 15, 35, 30)]
	return entry{day, cents, voucher, s.name}, entry{bankingDay(day + oneOf(b, 0, 0, 0, 1, 1, 2, 3, 7)), cents, shown[0], shown[1]}
}

func (b *cashBook) add(books []entry, bank ...entry) {
	b.payments = append(b.payments, payment{books, bank})
}

func (b *cashBook) voucher() string {
	b.lastVoucher++
	return fmt.Sprint("PV", b.lastVoucher)
}

// amount is round one time in five, so that many rows look alike.
func (b *cashBook) amount() int {
	if b.chance(0.2) {
		return -100 * oneOf(b, 100, 200, 250, 500, 500, 750, 1000, 1000, 1500, 2000, 2500, 5000)
	}
	return -max(100, int(60_000*math.Exp(0.9*b.NormFloat64())))
}

func (b *cashBook) chance(share float64) bool { return b.Float64() < share }

func (b *cashBook) between(low, high int) int { return low + b.IntN(high-low+1) }

// weighted returns the index of a weight.
func (b *cashBook) weighted(weights ...int) (index int) {
	total := 0
	for _, weight := range weights {
		total += weight
	}
	for n := b.IntN(total); n >= weights[index]; index++ {
		n -= weights[index]
	}
	return index
}

func oneOf[T any](b *cashBook, choices ...T) T { return choices[b.IntN(len(choices))] }

// bankingDay moves a day of the weekend to the next Monday.
func bankingDay(day int) int {
	if weekday := (day%7 + 7) % 7; weekday >= 5 {
		return day + 7 - weekday
	}
	return day
}
