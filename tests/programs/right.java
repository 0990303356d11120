// Not named after its class, as a contest's judge allows. ¡Olé!
import java.util.*;

public class Solitario {
    record Card(int rank, String suit) {}

    static boolean wins(Deque<Card> hand) {
        Map<String, Integer> next = new HashMap<>();
        for (int before = -1; hand.size() != before; ) {
            before = hand.size();
            Deque<Card> waste = new ArrayDeque<>();
            while (!hand.isEmpty()) {
                waste.addLast(hand.removeFirst());
                if (!hand.isEmpty()) waste.addLast(hand.removeFirst());
                while (!waste.isEmpty() && waste.getLast().rank == next.getOrDefault(waste.getLast().suit, 0))
                    next.merge(waste.removeLast().suit, 1, Integer::sum);
            }
            hand = waste;
        }
        return hand.isEmpty();
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        for (int suits; (suits = in.nextInt()) != 0; ) {
            Deque<Card> hand = new ArrayDeque<>();
            for (int i = 0; i < 10 * suits; i++) {
                int value = in.nextInt();
                hand.add(new Card(value > 7 ? value - 3 : value - 1, in.next()));
            }
            System.out.println(wins(hand) ? "GANA" : "PIERDE");
        }
    }
}
