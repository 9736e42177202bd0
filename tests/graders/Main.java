// A right solution.
import java.util.*;

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int size = in.nextInt();
        Set<Integer> apples = new HashSet<>();
        for (int left = in.nextInt(); left > 0; left--) apples.add(1000 * in.nextInt() + in.nextInt());
        Map<Integer, String> turns = new HashMap<>();
        for (int left = in.nextInt(); left > 0; left--) turns.put(in.nextInt(), in.next());

        int[] moves = {1, 1000, -1, -1000};
        Deque<Integer> snake = new ArrayDeque<>(List.of(1001));
        for (int second = 1, heading = 0; ; second++) {
            int head = snake.getLast() + moves[heading], row = head / 1000, col = head % 1000;
            if (Math.min(row, col) < 1 || Math.max(row, col) > size || snake.contains(head)) {
                System.out.println(second);
                return;
            }
            snake.addLast(head);
            if (!apples.remove(head)) snake.removeFirst();
            if (turns.containsKey(second)) heading = (heading + (turns.get(second).equals("D") ? 1 : 3)) % 4;
        }
    }
}
