Service: {name: dns-1035-label}
