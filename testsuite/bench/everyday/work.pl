# Counts, sorts and searches made-up words.
my ($seed, @words, %counts) = (1);
for (1 .. 50000) {
    $seed = $seed * 75 % 65537;
    push @words, sprintf '%x-%d', $seed, $_ % 31;
}
$counts{ substr $_, 0, 3 }++ for @words;
my @ranked = sort { $counts{$b} <=> $counts{$a} or $a cmp $b } keys %counts;
my $matches = grep { /[a-f]+\d-1\d/ } sort @words;
sub paths { my ($rows, $columns) = @_; !$rows || !$columns ? 1 : paths($rows - 1, $columns) + paths($rows, $columns - 1) }
print "@ranked[0 .. 2] $matches ", paths(9, 9), "\n";
