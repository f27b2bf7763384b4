-- Window functions, an update and a trigger on made-up accounts.
create table moves (id integer primary key, account int, amount int, note text);
create table totals (account integer primary key, balance int) without rowid;
create trigger keep after insert on moves begin
  insert into totals values (new.account, new.amount) on conflict do update set balance = balance + new.amount;
end;
with recursive n (i) as (select 1 union all select i + 1 from n where i < 25000)
insert into moves select i, i * 31 % 499, i * 17 % 1001 - 500, hex (i * 7919) from n;
update moves set note = replace (note, '33', 'x') where amount > 0;
select max (running) from (select sum (amount) over (partition by account order by id) running from moves);
select sum (abs (balance)), (select count (*) from moves where note like '%x3%') from totals;
