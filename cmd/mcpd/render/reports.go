package render

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/mcpd/mcpd/core/query/comparison"
)

// Markdown writes a comparison for a pull request.
func Markdown(out io.Writer, c *comparison.Comparison) error {
	var page strings.Builder
	fmt.Fprintf(&page, "**%s**\n\n", headline(c))
	for i, row := range measureRows(c) {
		if i > 0 {
			row[0] = code(row[0])
		}
		fmt.Fprintf(&page, "| %s |\n", strings.Join(row, " | "))
		if i == 0 {
			fmt.Fprintf(&page, "%s|\n", strings.Repeat("|---", len(row)))
		}
	}
	troubled := troubledCases(c)
	for _, one := range troubled[:min(len(troubled), casesShown)] {
		fmt.Fprintf(&page, "\n%s: %s\n", code(one.CaseID), code(troubleOf(&one)))
		for _, text := range textsOf(&one) {
			fmt.Fprintf(&page, "- %s: %s\n", text[0], code(text[1]))
		}
	}
	if more := len(troubled) - casesShown; more > 0 {
		fmt.Fprintf(&page, "\nAnd %d more.\n", more)
	}
	for _, warning := range c.Warnings {
		fmt.Fprintf(&page, "\nNote: %s.\n", warning)
	}
	_, err := io.WriteString(out, page.String())
	return err
}

// inert replaces the two characters that could end a code span or a table's cell.
var inert = strings.NewReplacer("`", "'", "|", "¦")

// code makes a code span, in which a user's text can neither link, mention nor load an image.
func code(text string) string { return "`" + inert.Replace(cut(text, 300)) + "`" }

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitFailure `xml:"failure"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Detail  string `xml:",chardata"`
}

func (s *junitSuite) add(class, name, failure, detail string) {
	test := junitCase{Class: class, Name: name}
	if failure != "" {
		test.Failure = &junitFailure{failure, detail}
		s.Failures++
	}
	s.Cases = append(s.Cases, test)
	s.Tests++
}

// JUnit writes a test for each measure that was compared, and one for each case.
func JUnit(out io.Writer, c *comparison.Comparison) error {
	suite := junitSuite{Name: "mcpd"}
	rows := measureRows(c)[1:]
	for i := 0; c.BaselineRuns > 0 && i < len(rows); i++ {
		failure := ""
		if c.Measures[i].IsRegression {
			failure = outcomeOf(&c.Measures[i])
		}
		suite.add("measures", c.Measures[i].Name, failure, fmt.Sprintf("from %s to %s", rows[i][2], rows[i][3]))
	}
	for _, one := range c.Cases {
		detail := "run: " + one.Candidate.TraceID.String()
		for _, text := range textsOf(&one) {
			detail += "\n" + text[0] + ": " + Text(text[1])
		}
		suite.add("cases", one.CaseID, troubleOf(&one), detail)
	}
	doc, err := xml.MarshalIndent(suite, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(out, "%s%s\n", xml.Header, doc)
	}
	return err
}
