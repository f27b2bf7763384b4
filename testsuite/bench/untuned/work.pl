# Parses a made-up log into records, and reports on them.
my (%hosts, $bytes);
for my $n (1 .. 40000) {
    my $line = join ' ', 'host' . $n * 7 % 211, $n % 9 ? 'GET' : 'POST', '/a/' . $n % 53 . '/b', $n * 37 % 5000;
    my ($host, $verb, $path, $size) = split / /, $line;
    $path =~ s{/(\d+)/}{'/' . $1 % 7 . '/'}e;
    push @{ $hosts{$host}{ lc $verb } }, { path => $path, size => $size };
    $bytes += length reverse $line;
}
$bytes += $_->{size} for map { @$_ } map { values %$_ } values %hosts;
print scalar(keys %hosts), " $bytes\n";
