package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// These follow every version of camt.053. From version 8, a status and a party's name lie one
// element deeper.

type camtAccount struct {
	IBAN  string `xml:"Id>IBAN"`
	Other string `xml:"Id>Othr>Id"`
}

type camtAmount struct {
	Amount struct {
		Value    string `xml:",chardata"`
		Currency string `xml:"Ccy,attr"`
	} `xml:"Amt"`
	Direction string `xml:"CdtDbtInd"`
}

func (a *camtAmount) isDebit() bool { return strings.TrimSpace(a.Direction) == "DBIT" }

func (a *camtAmount) signed() (amount, error) {
	if !a.isDebit() && strings.TrimSpace(a.Direction) != "CRDT" {
		return amount{}, fmt.Errorf("CdtDbtInd is %.40q, and neither CRDT nor DBIT", a.Direction)
	}
	if strings.Contains(a.Amount.Value, "-") {
		return amount{}, fmt.Errorf("the amount %.40q has a sign of its own beside CdtDbtInd", a.Amount.Value)
	}
	return parseAmount(a.Amount.Value, a.isDebit())
}

type camtBalance struct {
	Type string `xml:"Tp>CdOrPrtry>Cd"`
	camtAmount
}

type camtDate struct {
	Date     string `xml:"Dt"`
	DateTime string `xml:"DtTm"`
}

func (d camtDate) day() (string, error) {
	text := strings.TrimSpace(cmp.Or(d.Date, d.DateTime))
	if text == "" {
		return "", nil
	}
	return day(time.DateOnly, text)
}

type camtEntry struct {
	camtAmount
	Status struct {
		Text string `xml:",chardata"`
		Code string `xml:"Cd"`
	} `xml:"Sts"`
	Booked        camtDate          `xml:"BookgDt"`
	Value         camtDate          `xml:"ValDt"`
	BankReference string            `xml:"AcctSvcrRef"`
	BatchSizes    []string          `xml:"NtryDtls>Btch>NbOfTxs"`
	Transactions  []camtTransaction `xml:"NtryDtls>TxDtls"`
	Information   string            `xml:"AddtlNtryInf"`
}

type camtTransaction struct {
	EndToEnd           string    `xml:"Refs>EndToEndId"`
	Debtor             camtParty `xml:"RltdPties>Dbtr"`
	Creditor           camtParty `xml:"RltdPties>Cdtr"`
	Lines              []string  `xml:"RmtInf>Ustrd"`
	CreditorReferences []string  `xml:"RmtInf>Strd>CdtrRefInf>Ref"`
}

type camtParty struct {
	Name      string `xml:"Nm"`
	PartyName string `xml:"Pty>Nm"`
}

func (e *camtEntry) booked() bool {
	status := joinText(e.Status.Text, e.Status.Code)
	return status == "BOOK" || status == ""
}

func (e *camtEntry) isBatch() bool {
	return len(e.Transactions) > 1 || len(e.BatchSizes) > 1 || len(e.BatchSizes) == 1 && strings.TrimLeft(e.BatchSizes[0], " 0") != "1"
}

func (t *camtTransaction) references() []string {
	if len(t.CreditorReferences) > 0 || strings.TrimSpace(t.EndToEnd) == "NOTPROVIDED" {
		return t.CreditorReferences
	}
	return []string{t.EndToEnd}
}

func (e *camtEntry) fill(row *entry) error {
	var texts []string
	for _, t := range e.Transactions {
		texts = append(append(texts, t.Lines...), t.references()...)
	}
	row.text = joinText(append(texts, e.Information)...)
	row.currency, row.bankReference = e.Amount.Currency, strings.TrimSpace(e.BankReference)
	if len(e.Transactions) == 1 && !e.isBatch() {
		t := &e.Transactions[0]
		party := t.Debtor
		if e.isDebit() {
			party = t.Creditor
		}
		row.counterparty = joinText(party.Name, party.PartyName)
		if references := t.references(); len(references) > 0 {
			row.reference = strings.TrimSpace(references[0])
		}
	}
	var errs [3]error
	row.amount, errs[0] = e.signed()
	row.date, errs[1] = e.Booked.day()
	row.valueDate, errs[2] = e.Value.day()
	return cmp.Or(errs[:]...)
}
